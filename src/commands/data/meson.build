engine_sources += files(
  'tailor-data-jobs.c',
  'tailor-inspect-figures.c',
  'tailor-inspect-responses.c',
)
jobs += ['inspect', 'convert']
