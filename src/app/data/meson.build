app_sources += files(
  'tailor-data-panel.c',
  'tailor-import-cards.c',
  'tailor-import-dialog.c',
  'tailor-import-offers.c',
  'tailor-import-work.c',
  'tailor-importer.c',
  'tailor-item-drawer.c',
  'tailor-items-page.c',
  'tailor-overview-page.c',
)
templates += ['tailor-data-panel', 'tailor-import-dialog', 'tailor-items-page', 'tailor-overview-page']
templates += 'tailor-item-drawer'
resources += 'data/examples/sat12.csv'
pages += ['overview', 'items']
