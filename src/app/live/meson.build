app_sources += files(
  'tailor-invitation.c',
  'tailor-question-view.c',
  'tailor-questions-page.c',
  'tailor-sitting-page.c',
  'tailor-sitting-setup.c',
  'tailor-sitting-tables.c',
)
templates += ['tailor-invitation', 'tailor-questions-page', 'tailor-sitting-page', 'tailor-sitting-setup', 'tailor-sitting-tables']
resources += 'data/examples/school-mathematics.csv'
pages += ['questions', 'sitting']
