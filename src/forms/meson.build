engine_sources += files(
  'tailor-band.c',
  'tailor-form-pair.c',
  'tailor-curve.c',
  'tailor-estimate-items.c',
  'tailor-estimate-scores.c',
  'tailor-estimate.c',
  'tailor-folds.c',
  'tailor-imputation.c',
  'tailor-information.c',
  'tailor-quick.c',
  'tailor-scores.c',
  'tailor-subset.c',
  'tailor-true-scores-curve.c',
  'tailor-true-scores.c',
  'tailor-unknown-k.c',
)
kernel_sources += files('tailor-true-scores-kernel.c')
