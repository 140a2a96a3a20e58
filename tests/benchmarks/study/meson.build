if python.found()
  foreach name : ['speed', 'memory', 'identity']
    benchmark('study-' + name, python,
      args: [files('study.py'), name, tailor_cli],
      env: benchmark_environment,
      timeout: 600,
    )
  endforeach
endif
