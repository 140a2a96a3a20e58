engine_sources += files(
  'tailor-equate-figures.c',
  'tailor-equate-job.c',
  'tailor-equate-notes.c',
  'tailor-equate-quadrature.c',
  'tailor-equate-settings.c',
  'tailor-equate-summary.c',
  'tailor-equate-tables.c',
)
jobs += 'equate'
