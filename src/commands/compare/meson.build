engine_sources += files(
  'tailor-compare-figures.c',
  'tailor-compare-job.c',
  'tailor-compare-summary.c',
  'tailor-method-comparison.c',
  'tailor-validity-curve.c',
)
jobs += 'compare'
