app_sources += files('tailor-recovery.c', 'tailor-study-controls.c', 'tailor-study-keeper.c', 'tailor-study-page.c')
templates += ['tailor-study-controls', 'tailor-study-keeper', 'tailor-study-page']
pages += 'study'
