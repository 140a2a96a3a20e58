engine_sources += files(
  'tailor-accelerator.c',
  'tailor-calibration.c',
  'tailor-drift.c',
  'tailor-expectation.c',
  'tailor-fit.c',
  'tailor-item-errors.c',
  'tailor-item-step.c',
  'tailor-patterns.c',
  'tailor-population.c',
)
kernel_sources += files('tailor-expectation-kernel.c')
