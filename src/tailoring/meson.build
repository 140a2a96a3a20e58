engine_sources += files(
  'tailor-fixed.c',
  'tailor-knowledge.c',
  'tailor-log.c',
  'tailor-measures.c',
  'tailor-method.c',
  'tailor-runner.c',
)

subdir('tailor')
subdir('bayes')
subdir('calibrated')
methods += 'fixed'
