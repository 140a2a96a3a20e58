engine_sources += files(
  'tailor-answer-sheet.c',
  'tailor-constraints.c',
  'tailor-cut.c',
  'tailor-engine.c',
  'tailor-estimates.c',
  'tailor-exposure.c',
  'tailor-fixed.c',
  'tailor-log-keeper.c',
  'tailor-log-store.c',
  'tailor-log.c',
  'tailor-method.c',
  'tailor-outcome.c',
  'tailor-plain-scores.c',
  'tailor-precalibration.c',
  'tailor-run-size.c',
  'tailor-runner.c',
  'tailor-test-frame.c',
  'tailor-test-plan.c',
)

subdir('tailor')
subdir('whole-score')
subdir('bayes')
subdir('calibrated')
methods += 'fixed'
