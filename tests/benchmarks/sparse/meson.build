if python.found()
  benchmark('sparse', python,
    args: [files('sparse.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 3600,
  )
endif
