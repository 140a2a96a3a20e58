engine_sources += files(
  'tailor-item-analysis.c',
  'tailor-item-verdicts.c',
  'tailor-score-model.c',
  'tailor-regression.c',
)
kernel_sources += files('tailor-pair-kernel.c')
