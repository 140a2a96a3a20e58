planted_test = files('tailor-planted-test.c')
