app_sources += files('tailor-moment.c', 'tailor-player.c', 'tailor-run-page.c')
templates += ['tailor-player', 'tailor-run-page']
pages += 'run'
