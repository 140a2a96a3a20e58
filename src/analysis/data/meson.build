engine_sources += files(
  'tailor-data-jobs.c',
  'tailor-inspect-figures.c',
  'tailor-inspect-responses.c',
  'tailor-item-analysis.c',
)
kernel_sources += files('tailor-pair-kernel.c')
jobs += ['inspect', 'convert']
