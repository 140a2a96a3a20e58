engine_sources += files(
  'tailor-bank.c',
  'tailor-simulation.c',
)
kernel_sources += files('tailor-simulation-kernel.c')

subdir('calibration')
