engine_sources += files(
  'tailor-answers.c',
  'tailor-answers-store.c',
  'tailor-attributes.c',
)
