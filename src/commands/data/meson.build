engine_sources += files(
  'tailor-data-jobs.c',
  'tailor-inspect-design.c',
  'tailor-inspect-figures.c',
  'tailor-inspect-responses.c',
  'tailor-inspect-words.c',
)
jobs += ['inspect', 'convert']
