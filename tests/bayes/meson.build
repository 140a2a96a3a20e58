engine_tests += {
  'bayes': files('test-bayes.c'),
  'bayes-kernel': files('test-bayes-kernel.c'),
  'bayes-structure': files('test-bayes-structure.c'),
  'errorless': files('test-errorless.c'),
}
