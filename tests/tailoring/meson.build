plain_algebra = files('tailor-plain-algebra.c')

engine_tests += {
  'algebra': files('test-algebra.c') + plain_algebra,
  'published': files('test-published.c') + plain_algebra,
  'runner': files('test-runner.c'),
}
