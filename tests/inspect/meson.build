sample_designs = files('tailor-sample-designs.c')
engine_tests += {'inspect': files('test-inspect.c') + sample_designs}
engine_tests += {'one-item': files('test-one-item.c')}
engine_tests += {'sparse-analysis': files('test-sparse.c')}
