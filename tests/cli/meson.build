test('cli', executable('test-cli', 'test-cli.c', dependencies: test_dep),
  depends: tailor_cli,
  env: test_environment + {'TAILOR_CLI': tailor_cli.full_path()},
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)
