engine_sources += files(
  'tailor-job.c',
  'tailor-json.c',
  'tailor-print.c',
  'tailor-request-files.c',
  'tailor-result.c',
  'tailor-result-store.c',
)
