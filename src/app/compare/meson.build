app_sources += files('tailor-compare-page.c')
pages += 'compare'
