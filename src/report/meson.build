engine_sources += files(
  'tailor-typesetter-table.c',
  'tailor-typesetter.c',
  'tailor-references.c', 'tailor-report.c',
)
