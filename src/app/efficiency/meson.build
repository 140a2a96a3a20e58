app_sources += files('tailor-efficiency-page.c', 'tailor-test-chooser.c', 'tailor-tick-list.c')
templates += ['tailor-efficiency-page', 'tailor-tick-list']
pages += 'efficiency'
