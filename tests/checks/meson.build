planted_test = files('tailor-planted-test.c')
engine_tests += {'check': [files('test-check.c'), planted_test]}
engine_tests += {'dif': [files('test-dif.c'), planted_test]}
