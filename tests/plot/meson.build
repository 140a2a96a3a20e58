engine_tests += {
  'export': files('test-export.c'),
  'figure': files('test-figure.c'),
  'scene': files('test-scene.c'),
}
