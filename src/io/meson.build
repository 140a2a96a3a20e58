engine_sources += files(
  'tailor-dataset.c',
  'tailor-file.c',
)
