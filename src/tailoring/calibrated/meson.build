engine_sources += files(
  'tailor-ability-range.c',
  'tailor-answer-tree.c',
  'tailor-beliefs.c',
  'tailor-calibrated-record.c',
  'tailor-calibrated-test.c',
  'tailor-cat.c',
  'tailor-fold-tables.c',
  'tailor-form-choice.c',
  'tailor-form-order-cut.c',
  'tailor-form-order.c',
  'tailor-implication-store.c',
  'tailor-implication.c',
  'tailor-preparation.c',
  'tailor-short-form.c',
  'tailor-shortlist.c',
)
kernel_sources += files('tailor-calibrated-kernel.c', 'tailor-ranks-kernel.c', 'tailor-sites-kernel.c')
methods += ['cat', 'short']
