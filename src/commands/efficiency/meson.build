engine_sources += files(
  'tailor-efficiency-job.c',
  'tailor-efficiency-settings.c',
  'tailor-findings-common.c',
  'tailor-findings-figures.c',
  'tailor-findings-forms.c',
  'tailor-findings-notes.c',
  'tailor-findings-persons.c',
  'tailor-findings-sentence.c',
  'tailor-findings-tables.c',
  'tailor-findings.c',
  'tailor-item-list.c',
)
jobs += 'efficiency'
