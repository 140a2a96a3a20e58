engine_sources += files(
  'tailor-anchor.c',
  'tailor-equating-errors.c',
  'tailor-equating-setup.c',
  'tailor-equating.c',
  'tailor-equipercentile.c',
  'tailor-irt-equating.c',
  'tailor-joint-scores.c',
  'tailor-linked-forms.c',
  'tailor-loglinear.c',
  'tailor-score-equating.c',
)
