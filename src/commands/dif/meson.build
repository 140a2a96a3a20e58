engine_sources += files(
  'tailor-dif-curves.c',
  'tailor-dif-figures.c',
  'tailor-dif-job.c',
  'tailor-dif-report.c',
  'tailor-dif-summary.c',
  'tailor-dif-tables.c',
  'tailor-person-groups.c',
)
jobs += 'dif'
