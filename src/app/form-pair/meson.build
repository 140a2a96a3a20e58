app_sources += files('tailor-pair-files.c', 'tailor-pair-questions.c')
templates += 'tailor-pair-questions'
