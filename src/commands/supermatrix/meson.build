engine_sources += files('tailor-supermatrix-job.c')
jobs += 'supermatrix'
