engine_sources += files('tailor-report-job.c')
jobs += 'report'
