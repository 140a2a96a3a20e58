benchmark('equating-accuracy',
  executable('equating-accuracy', 'equating-accuracy.c', equating_design, dependencies: test_dep),
  env: benchmark_environment,
  timeout: 1800,
)
