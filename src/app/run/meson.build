app_sources += files('tailor-player.c', 'tailor-run-frame.c', 'tailor-run-page.c')
templates += ['tailor-player', 'tailor-run-page']
pages += 'run'
