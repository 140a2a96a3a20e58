engine_tests += {'questions': files('test-questions.c')}
