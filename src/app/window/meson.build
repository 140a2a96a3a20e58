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

app_sources += files('tailor-manual.c', 'tailor-report-dialog.c')
templates += ['tailor-manual', 'tailor-report-dialog']
foreach page : manual_pages
  resources += 'docs/@0@.md'.format(page)
endforeach
