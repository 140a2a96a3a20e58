engine_sources += files(
  'tailor-areas.c',
  'tailor-dependent-sets.c',
  'tailor-eigen.c',
  'tailor-parallel-analysis.c',
  'tailor-quick-check.c',
  'tailor-structure.c',
)
kernel_sources += files('tailor-structure-kernel.c')
