engine_sources += files(
  'tailor-fixed.c',
  'tailor-log.c',
  'tailor-method.c',
  'tailor-precalibration.c',
  'tailor-runner.c',
)

subdir('tailor')
subdir('bayes')
subdir('calibrated')
methods += 'fixed'
