engine_tests += {'booklets': files('test-booklets.c')}
