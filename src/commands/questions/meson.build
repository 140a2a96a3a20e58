engine_sources += files('tailor-questions-job.c')
jobs += 'questions'
