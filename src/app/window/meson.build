app_sources += files(
  'tailor-export-menu.c',
  'tailor-navigation.c',
  'tailor-opening.c',
  'tailor-saving.c',
  'tailor-start-page.c',
  'tailor-window-actions.c',
  'tailor-window-view.c',
  'tailor-window.c',
  'tailor-workspace.c',
)
templates += ['tailor-shortcuts', 'tailor-start-page', 'tailor-window']
