app_sources += files('tailor-checks-card.c', 'tailor-checks-page.c')
pages += 'checks'
templates += 'tailor-checks-card'
