engine_sources += files(
  'tailor-examinees.c',
  'tailor-idle-settings.c',
  'tailor-imply-job.c',
  'tailor-method-style.c',
  'tailor-run.c',
  'tailor-run-blueprint.c',
  'tailor-run-decisions.c',
  'tailor-run-figures.c',
  'tailor-run-job.c',
  'tailor-run-outputs.c',
  'tailor-run-summary.c',
  'tailor-run-tables.c',
)
jobs += ['simulate', 'replay', 'imply']
