engine_sources += files(
  'tailor-dif.c',
  'tailor-logistic-dif.c',
  'tailor-mantel-haenszel.c',
  'tailor-matching.c',
)
