engine_tests += {
  'calibrated': files('test-calibrated.c'),
  'real-designs': files('test-real-designs.c'),
  'whole-score': files('test-whole-score.c'),
}
