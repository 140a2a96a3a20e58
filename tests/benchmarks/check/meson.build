benchmark('check-accuracy',
  executable('check-accuracy', 'check-accuracy.c', planted_test, dependencies: test_dep),
  timeout: 900,
)
if python.found()
  benchmark('check', python,
    args: [files('check.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 600,
  )
endif
