engine_sources += files(
  'tailor-calibrate-figures.c',
  'tailor-calibrate-job.c',
  'tailor-calibrate-summary.c',
)
jobs += 'calibrate'
