app_sources += files(
  'tailor-invitation.c',
  'tailor-question-view.c',
  'tailor-questions-page.c',
  'tailor-sitting-page.c',
  'tailor-sitting-starter.c',
  'tailor-sitting-tables.c',
)
templates += ['tailor-invitation', 'tailor-questions-page', 'tailor-sitting-page', 'tailor-sitting-starter', 'tailor-sitting-tables']
resources += 'data/examples/school-mathematics.csv'
pages += ['questions', 'sitting']
