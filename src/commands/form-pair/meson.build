engine_sources += files(
  'tailor-form-load.c',
  'tailor-form-pair-common.c',
  'tailor-form-pair-persons.c',
  'tailor-form-pair-settings.c',
  'tailor-item-list.c',
)
