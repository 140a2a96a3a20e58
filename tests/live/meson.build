live_testing = files('tailor-live-testing.c')

engine_tests += {
  'guards': files('test-guards.c') + live_testing,
  'sitting': files('test-sitting.c') + live_testing,
}

