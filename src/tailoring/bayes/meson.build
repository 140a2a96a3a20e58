engine_sources += files(
  'tailor-bayes.c',
  'tailor-closure.c',
  'tailor-design-axis.c',
  'tailor-errorless.c',
  'tailor-item-beliefs.c',
  'tailor-latent-regression.c',
  'tailor-learner.c',
  'tailor-positions.c',
)
kernel_sources += files('tailor-bayes-kernel.c')
methods += 'bayes'
