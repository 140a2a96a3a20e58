engine_sources += files(
  'tailor-constraints.c',
  'tailor-engine.c',
  'tailor-fixed.c',
  'tailor-log-store.c',
  'tailor-log.c',
  'tailor-method.c',
  'tailor-precalibration.c',
  'tailor-runner.c',
)

subdir('tailor')
subdir('bayes')
subdir('calibrated')
methods += 'fixed'
