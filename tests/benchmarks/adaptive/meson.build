if python.found()
  benchmark('adaptive', python,
    args: [files('adaptive.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 600,
  )
endif
