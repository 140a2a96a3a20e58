app_sources += files(
  'tailor-data-page.c',
  'tailor-import-cards.c',
  'tailor-import-dialog.c',
  'tailor-import-offers.c',
  'tailor-import-work.c',
  'tailor-importer.c',
)
templates += ['tailor-data-page', 'tailor-import-dialog']
resources += 'data/examples/sat12.csv'
pages += 'data'
