engine_sources += files(
  'tailor-explanation.c',
  'tailor-lesson.c',
  'tailor-matrix-cells.c',
  'tailor-matrix-figure.c',
  'tailor-matrix-frame.c',
  'tailor-matrix-layout.c',
  'tailor-matrix-legend.c',
  'tailor-matrix-numbers.c',
  'tailor-matrix-reader.c',
  'tailor-matrix-state.c',
  'tailor-matrix-style.c',
  'tailor-matrix-tile.c',
  'tailor-matrix-words.c',
  'tailor-supermatrix.c',
)
kernel_sources += files('tailor-matrix-kernel.c')
