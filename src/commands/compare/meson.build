engine_sources += files(
  'tailor-compare-decisions.c',
  'tailor-compare-figures.c',
  'tailor-compare-job.c',
  'tailor-compare-summary.c',
  'tailor-compare-verdict.c',
  'tailor-comparison-plan.c',
  'tailor-method-comparison.c',
  'tailor-trial.c',
  'tailor-validity-curve.c',
)
jobs += 'compare'
