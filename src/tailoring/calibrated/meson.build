engine_sources += files(
  'tailor-calibrated.c',
  'tailor-examiner.c',
  'tailor-implication.c',
  'tailor-preparation.c',
  'tailor-shortlist.c',
)
kernel_sources += files('tailor-examiner-kernel.c')
methods += ['cat', 'short']
