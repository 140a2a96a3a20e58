engine_sources += files(
  'tailor-answers.c',
  'tailor-answers-store.c',
  'tailor-attributes.c',
  'tailor-booklet-search.c',
  'tailor-booklets.c',
  'tailor-steps.c',
  'tailor-markdown.c',
  'tailor-questions.c',
  'tailor-raw-choices.c',
)
