app_sources += files(
  'tailor-explanation-view.c',
  'tailor-matrix-picture.c',
  'tailor-matrix-view-input.c',
  'tailor-matrix-view-marks.c',
  'tailor-matrix-view.c',
  'tailor-supermatrix-page-actions.c',
  'tailor-supermatrix-page-state.c',
  'tailor-supermatrix-page.c',
)
templates += ['tailor-explanation-view', 'tailor-supermatrix-page']
pages += 'supermatrix'
