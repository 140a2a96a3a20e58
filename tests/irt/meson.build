engine_tests += {'simulation': files('test-simulation.c')}
