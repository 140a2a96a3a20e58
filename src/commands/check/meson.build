engine_sources += files(
  'tailor-check-figures.c',
  'tailor-check-findings.c',
  'tailor-check-job.c',
  'tailor-check-tables.c',
  'tailor-check.c',
)
jobs += 'check'
