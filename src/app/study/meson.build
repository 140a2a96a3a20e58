app_sources += files('tailor-study-controls.c', 'tailor-study-layout-bar.c', 'tailor-study-page.c')
templates += ['tailor-study-controls', 'tailor-study-page']
pages += 'study'
