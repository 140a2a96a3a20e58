engine_sources += files(
  'tailor-assemble-figures.c',
  'tailor-assemble-job.c',
  'tailor-assemble-settings.c',
  'tailor-assemble-summary.c',
  'tailor-assemble-tables.c',
  'tailor-form-plan.c',
  'tailor-form-quality.c',
  'tailor-form-rules.c',
  'tailor-form-validation.c',
)
jobs += 'assemble'
