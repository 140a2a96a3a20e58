benchmark('abilities-accuracy',
  executable('abilities-accuracy', 'abilities-accuracy.c', dependencies: engine_dep),
  timeout: 600,
)
if python.found()
  benchmark('abilities', python,
    args: [files('abilities.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 900,
  )
endif
