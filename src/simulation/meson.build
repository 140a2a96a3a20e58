engine_sources += files(
  'tailor-baseline.c',
  'tailor-criterion.c',
  'tailor-decisions.c',
  'tailor-full-score.c',
  'tailor-measure-table.c',
  'tailor-measures.c',
  'tailor-random-forms.c',
  'tailor-replication.c',
  'tailor-run-memory.c',
)

kernel_sources += files('tailor-baseline-kernel.c')
