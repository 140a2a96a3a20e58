if python.found()
  benchmark('replay', python,
    args: [files('replay.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 600,
  )
endif
