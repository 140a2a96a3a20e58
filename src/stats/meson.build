engine_sources += files(
  'tailor-item-analysis.c',
  'tailor-guttman-errors.c',
  'tailor-imputed-scores.c',
  'tailor-item-options.c',
  'tailor-item-pairs.c',
  'tailor-item-pairs-bits.c',
  'tailor-item-pairs-blocks.c',
  'tailor-item-pairs-lists.c',
  'tailor-item-verdicts.c',
  'tailor-score-model.c',
  'tailor-discoveries.c',
  'tailor-levels.c',
  'tailor-passage-search.c',
  'tailor-passages.c',
  'tailor-regression.c',
  'tailor-residuals.c',
  'tailor-standings.c',
)
kernel_sources += files('tailor-pair-kernel.c')
kernel_sources += files('tailor-residuals-kernel.c')
kernel_sources += files('tailor-rest-kernel.c')

subdir('structure')
subdir('dif')
