app_sources += files('tailor-assemble-page.c', 'tailor-blueprint-editor.c', 'tailor-pool-view.c')
templates += ['tailor-assemble-page', 'tailor-blueprint-editor', 'tailor-pool-view']
pages += 'assemble'
