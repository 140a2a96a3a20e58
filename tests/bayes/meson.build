engine_tests += {
  'bayes': files('test-bayes.c'),
  'bayes-kernel': files('test-bayes-kernel.c'),
  'errorless': files('test-errorless.c'),
}
