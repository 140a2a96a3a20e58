app_sources += files('tailor-page-frame.c', 'tailor-page.c', 'tailor-selection-link.c', 'tailor-sidebar.c')
templates += ['tailor-page-frame', 'tailor-sidebar']
