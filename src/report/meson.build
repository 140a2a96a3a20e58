engine_sources += files(
  'tailor-typesetter-table.c',
  'tailor-typesetter.c',
  'tailor-report.c',
)
