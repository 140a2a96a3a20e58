app_sources += files(
  'tailor-export-dialog.c',
  'tailor-figure-area-input.c',
  'tailor-figure-area.c',
  'tailor-figure-view.c',
  'tailor-files.c',
  'tailor-result-view.c',
  'tailor-sharing.c',
  'tailor-style.c',
  'tailor-table-model.c',
  'tailor-table-pager.c',
  'tailor-table-view.c',
  'tailor-tiles.c',
)
templates += [
  'tailor-export-dialog',
  'tailor-figure-view',
  'tailor-result-view',
  'tailor-table-view',
]
