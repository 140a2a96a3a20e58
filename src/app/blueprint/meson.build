app_sources += files('tailor-blueprint-editor.c', 'tailor-blueprint-grid.c', 'tailor-blueprint-panel.c')
templates += ['tailor-blueprint-editor', 'tailor-blueprint-grid']
