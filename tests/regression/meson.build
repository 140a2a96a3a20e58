test('regression', executable('test-regression', 'test-regression.c', dependencies: test_dep),
  depends: tailor_cli,
  env: test_environment + {'TAILOR_CLI': tailor_cli.full_path()},
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)
