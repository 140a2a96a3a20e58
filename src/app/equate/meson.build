app_sources += files('tailor-equate-page.c')
templates += 'tailor-equate-page'
pages += 'equate'
