engine_sources += files(
  'tailor-answers.c',
)
