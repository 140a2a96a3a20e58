engine_tests += {'simulation': files('test-simulation.c')}
engine_tests += {
  'abilities': files('test-abilities.c'),
  'item': files('test-item.c'),
  'kernels': files('test-kernels.c'),
  'score': files('test-score.c'),
  'several-abilities': files('test-several-abilities.c'),
  'scoring': files('test-scoring.c'),
}
