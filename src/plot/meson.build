engine_sources += files(
  'tailor-figure-table.c',
  'tailor-figure-variant.c',
  'tailor-figure.c',
  'tailor-theme.c',
)
