engine_sources += files(
  'tailor-merge-job.c',
  'tailor-paper.c',
  'tailor-study.c',
  'tailor-study-cells.c',
  'tailor-study-design.c',
  'tailor-study-figures.c',
  'tailor-study-file.c',
  'tailor-study-job.c',
  'tailor-study-layout.c',
  'tailor-study-means.c',
  'tailor-study-plans.c',
  'tailor-study-report.c',
  'tailor-study-runner.c',
  'tailor-study-settings.c',
  'tailor-study-store.c',
  'tailor-study-tables.c',
)
jobs += ['study', 'merge']
