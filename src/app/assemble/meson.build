app_sources += files('tailor-assemble-page.c', 'tailor-pool-view.c')
templates += ['tailor-assemble-page', 'tailor-pool-view']
pages += 'assemble'
