engine_tests += {'calibrated': files('test-calibrated.c')}
