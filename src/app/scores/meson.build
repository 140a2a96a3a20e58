app_sources += files('tailor-scores-page.c')
pages += 'scores'
