lord_design = files('tailor-lord-design.c')
engine_tests += {
  'efficiency': [files('test-efficiency.c'), lord_design],
  'efficiency-formulas': files('test-efficiency-formulas.c'),
}
