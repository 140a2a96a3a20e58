engine_tests += {'run-job': files('test-run-job.c')}
