engine_sources += files(
  'tailor-job.c',
  'tailor-json.c',
  'tailor-print.c',
  'tailor-result.c',
  'tailor-result-store.c',
)

subdir('run')
subdir('compare')
subdir('study')
subdir('efficiency')
subdir('calibrate')
subdir('data')
subdir('supermatrix')
subdir('project')
subdir('report')
