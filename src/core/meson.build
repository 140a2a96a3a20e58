engine_sources += files(
  'tailor-bits.c',
  'tailor-context.c',
  'tailor-error.c',
  'tailor-kernel.c',
  'tailor-labels.c',
  'tailor-memory.c',
  'tailor-names.c',
  'tailor-note.c',
  'tailor-offers.c',
  'tailor-random.c',
  'tailor-sentences.c',
  'tailor-setting-text.c',
  'tailor-settings.c',
  'tailor-statistics.c',
  'tailor-table.c',
  'tailor-variant.c',
)
kernel_sources += files('tailor-statistics-kernel.c')
