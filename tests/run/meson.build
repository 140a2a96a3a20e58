engine_tests += {'run-job': files('test-run-job.c')}
engine_tests += {'verdicts': files('test-verdicts.c')}
engine_tests += {'run-decisions': files('test-decisions.c')}
