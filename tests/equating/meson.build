equating_design = files('tailor-equating-design.c')
engine_tests += {
  'equate': [files('test-equate.c'), equating_design],
  'equating-formulas': files('test-equating-formulas.c'),
  'equating-peers': files('test-equating-peers.c', '../../src/cli/tailor-invocation.c'),
}
