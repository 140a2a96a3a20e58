engine_sources += files(
  'tailor-dimensions.c',
)
