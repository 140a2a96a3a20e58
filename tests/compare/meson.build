engine_tests += {'compare': files('test-compare.c')}
