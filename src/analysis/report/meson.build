engine_sources += files(
  'tailor-document-table.c',
  'tailor-document.c',
  'tailor-report-job.c',
  'tailor-report.c',
)
jobs += 'report'
