engine_tests += {
  'calibrated': files('test-calibrated.c'),
  'whole-score': files('test-whole-score.c'),
}
