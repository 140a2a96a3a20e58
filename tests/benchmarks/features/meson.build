if python.found()
  foreach part : ['times', 'stops']
    benchmark('features-' + part, python,
      args: [files('features.py'), part, tailor_cli],
      env: benchmark_environment,
      timeout: 1800,
    )
  endforeach
endif
