engine_sources += files(
  'tailor-item-fit.c',
  'tailor-mean-squares.c',
  'tailor-person-fit.c',
  'tailor-s-x2.c',
  'tailor-scored-sample.c',
)
