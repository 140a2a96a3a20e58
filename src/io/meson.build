engine_sources += files(
  'tailor-csv-writer.c',
  'tailor-dataset.c',
  'tailor-file.c',
  'tailor-grid.c',
  'tailor-import-settings.c',
  'tailor-import.c',
  'tailor-number.c',
  'tailor-table-writer.c',
  'tailor-writers.c',
)
