engine_sources += files(
  'tailor-algebra.c',
  'tailor-bit-columns.c',
  'tailor-pass.c',
  'tailor-person-nets.c',
  'tailor-published.c',
)
kernel_sources += files('tailor-algebra-kernel.c')
methods += 'tailor'
