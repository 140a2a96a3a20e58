lord_design = files('tailor-lord-design.c', 'tailor-unlike-tests.c')
engine_tests += {
  'efficiency': [files('test-efficiency.c'), lord_design],
  'efficiency-formulas': files('test-efficiency-formulas.c'),
  'efficiency-unlike': [files('test-efficiency-unlike.c'), lord_design],
  'passages': [files('test-passages.c'), lord_design],
}
