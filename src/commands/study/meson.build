engine_sources += files(
  'tailor-campaign.c',
  'tailor-design.c',
  'tailor-merge-job.c',
  'tailor-metrics.c',
  'tailor-paper.c',
  'tailor-replication.c',
  'tailor-study.c',
  'tailor-study-figures.c',
  'tailor-study-file.c',
  'tailor-study-job.c',
  'tailor-study-report.c',
  'tailor-study-settings.c',
  'tailor-study-tables.c',
  'tailor-tally.c',
)
jobs += ['study', 'merge']
