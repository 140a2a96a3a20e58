benchmark('inspect-accuracy',
  executable('inspect-accuracy', 'inspect-accuracy.c', sample_designs,
    include_directories: include_directories('../../inspect'),
    dependencies: test_dep,
  ),
  env: benchmark_environment,
  timeout: 900,
)
