supermatrix_testing = files('tailor-supermatrix-testing.c')

engine_tests += {
  'supermatrix': files('test-supermatrix.c') + supermatrix_testing + plain_algebra,
  'supermatrix-figure': files('test-supermatrix-figure.c') + supermatrix_testing,
}
