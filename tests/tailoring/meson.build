plain_algebra = files('tailor-plain-algebra.c')

engine_tests += {
  'algebra': files('test-algebra.c') + plain_algebra,
  'blueprints': files('test-blueprints.c'),
  'cuts': files('test-cuts.c'),
  'drivers': files('test-drivers.c'),
  'engine': files('test-engine.c'),
  'log-store': files('test-log-store.c'),
  'published': files('test-published.c') + plain_algebra,
  'runner': files('test-runner.c'),
}
