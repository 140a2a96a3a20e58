engine_sources += files(
  'tailor-proctor-job.c',
  'tailor-results-job.c',
  'tailor-results-views.c',
  'tailor-serve-job.c',
)
jobs += ['serve', 'proctor', 'results']
