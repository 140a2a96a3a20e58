engine_sources += files(
  'tailor-abilities.c',
  'tailor-dependence.c',
  'tailor-dimensions.c',
  'tailor-factor-fit.c',
  'tailor-factor-model.c',
  'tailor-item-groups.c',
  'tailor-loadings.c',
  'tailor-propagation.c',
)
kernel_sources += files('tailor-propagation-kernel.c')
