engine_sources += files(
  'tailor-compare-figures.c',
  'tailor-compare-job.c',
  'tailor-compare-summary.c',
  'tailor-contest.c',
  'tailor-heat.c',
  'tailor-validity-curve.c',
)
jobs += 'compare'
