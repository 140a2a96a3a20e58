if python.found()
  foreach part : ['speed', 'precision']
    benchmark('compare-' + part, python,
      args: [files('compare.py'), part, tailor_cli],
      env: benchmark_environment,
      timeout: 1800,
    )
  endforeach
endif
