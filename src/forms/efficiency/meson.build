engine_sources += files(
  'tailor-ability-correlation.c',
  'tailor-asymptotes.c',
  'tailor-efficiency-band.c',
  'tailor-efficiency-curve.c',
  'tailor-efficiency-estimate-items.c',
  'tailor-efficiency-estimate-scores.c',
  'tailor-efficiency-estimate.c',
  'tailor-efficiency-folds.c',
  'tailor-efficiency-passages.c',
  'tailor-efficiency-problem.c',
  'tailor-quick.c',
  'tailor-subset.c',
  'tailor-true-scores-curve.c',
  'tailor-true-scores-fit.c',
  'tailor-true-scores.c',
  'tailor-unknown-k.c',
)
kernel_sources += files('tailor-true-scores-kernel.c')
