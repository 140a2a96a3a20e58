engine_sources += files(
  'tailor-efficiency-design.c',
  'tailor-efficiency-figures.c',
  'tailor-efficiency-job.c',
  'tailor-efficiency-notes.c',
  'tailor-efficiency-report.c',
  'tailor-efficiency-sentence.c',
  'tailor-efficiency-settings.c',
  'tailor-efficiency-tables.c',
  'tailor-efficiency-tests.c',
  'tailor-efficiency-values.c',
)
jobs += 'efficiency'
