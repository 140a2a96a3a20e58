engine_sources += files(
  'tailor-calibrate-abilities.c',
  'tailor-calibrate-figures.c',
  'tailor-calibrate-groups.c',
  'tailor-calibrate-job.c',
  'tailor-calibrate-notes.c',
  'tailor-calibrate-summary.c',
  'tailor-calibrate-tables.c',
)
jobs += 'calibrate'
