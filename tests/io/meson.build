engine_tests += {
  'bank-steps': files('test-bank-steps.c', 'tailor-io-testing.c'),
  'containers': files('test-containers.c', 'tailor-io-testing.c'),
  'column-sets': files('test-column-sets.c', 'tailor-io-testing.c'),
  'points': files('test-points.c', 'tailor-io-testing.c'),
  'remedies': files('test-remedies.c', 'tailor-io-testing.c'),
  'value-labels': files('test-value-labels.c', 'tailor-io-testing.c'),
  'variables': files('test-variables.c', 'tailor-io-testing.c'),
  'responses': files('test-responses.c', 'tailor-io-testing.c'),
  'tables': files('test-tables.c', 'tailor-io-testing.c'),
  'winsteps': files('test-winsteps.c', 'tailor-io-testing.c'),
  'writers': files('test-writers.c'),
}
engine_tests += {'file-guard': files('test-file-guard.c')}
engine_tests += {'sparse-files': files('test-sparse.c', 'tailor-io-testing.c')}
