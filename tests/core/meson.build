engine_tests += {
  'answers': files('test-answers.c'),
  'context': files('test-context.c'),
  'memory': files('test-memory.c'),
  'names': files('test-names.c'),
  'random': files('test-random.c'),
  'settings': files('test-settings.c'),
  'statistics': files('test-statistics.c'),
  'table': files('test-table.c'),
}
engine_tests += {'note': files('test-note.c')}
