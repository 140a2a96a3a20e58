engine_sources += files(
  'tailor-form-pair.c',
  'tailor-imputation.c',
  'tailor-information.c',
  'tailor-scores.c',
)

subdir('efficiency')
subdir('equating')
