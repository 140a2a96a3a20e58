engine_sources += files(
  'tailor-information.c',
)
