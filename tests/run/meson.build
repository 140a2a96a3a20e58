engine_tests += {'run-job': files('test-run-job.c')}
engine_tests += {'verdicts': files('test-verdicts.c')}
