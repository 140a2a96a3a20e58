engine_sources += files(
  'tailor-algebra.c',
  'tailor-bit-columns.c',
  'tailor-pass.c',
  'tailor-person-nets.c',
  'tailor-published.c',
  'tailor-sparse-pairs.c',
)
kernel_sources += files('tailor-algebra-kernel.c', 'tailor-pairs-kernel.c')
methods += 'tailor'
