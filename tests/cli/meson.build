test('cli', executable('test-cli', 'test-cli.c', dependencies: test_dep),
  depends: tailor_cli,
  env: test_environment + {'TAILOR_CLI': tailor_cli.full_path()},
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)

test('cli-german', in_german,
  args: executable('test-german', 'test-german.c', dependencies: test_dep),
  depends: [tailor_cli, catalogues],
  env: test_environment + german_environment + {'TAILOR_CLI': tailor_cli.full_path()},
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)

engine_tests += {'records': files('test-records.c', '../../src/cli/tailor-invocation.c')}
engine_tests += {'storages': files('test-storages.c')}
