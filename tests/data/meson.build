engine_tests += {
  'booklets': files('test-booklets.c'),
  'storage': files('test-storage.c'),
}
