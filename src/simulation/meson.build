engine_sources += files(
  'tailor-baseline.c',
  'tailor-measure-table.c',
  'tailor-measures.c',
  'tailor-replication.c',
)
