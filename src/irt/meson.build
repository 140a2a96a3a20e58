engine_sources += files(
  'tailor-ability.c',
  'tailor-axes.c',
  'tailor-bank-sample.c',
  'tailor-bank-store.c',
  'tailor-bank-match.c',
  'tailor-bank.c',
  'tailor-cohort-draw.c',
  'tailor-cohort.c',
  'tailor-deal.c',
  'tailor-item.c',
  'tailor-keying.c',
  'tailor-linking.c',
  'tailor-posterior.c',
  'tailor-score-distribution.c',
  'tailor-simulation.c',
)
kernel_sources += files('tailor-simulation-kernel.c')

subdir('calibration')
subdir('checks')
subdir('abilities')
subdir('scores')
