engine_sources += files(
  'tailor-score-figures.c',
  'tailor-score-job.c',
  'tailor-score-summary.c',
  'tailor-score-tables.c',
  'tailor-scoring.c',
)
jobs += 'score'
