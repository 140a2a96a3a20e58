engine_sources += files(
  'tailor-item-analysis.c',
  'tailor-regression.c',
)
kernel_sources += files('tailor-pair-kernel.c')
