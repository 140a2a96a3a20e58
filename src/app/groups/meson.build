app_sources += files('tailor-group-chooser.c', 'tailor-groups-page.c')
pages += 'groups'
