engine_sources += files(
  'tailor-classification.c',
  'tailor-conversion.c',
  'tailor-person-scores.c',
)
