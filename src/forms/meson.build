engine_sources += files(
  'tailor-form-pair.c',
  'tailor-imputation.c',
  'tailor-information.c',
  'tailor-scores.c',
)
kernel_sources += files('tailor-information-kernel.c')

subdir('efficiency')
subdir('equating')
