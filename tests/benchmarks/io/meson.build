read_csv = executable('read-csv', 'read-csv.c', dependencies: engine_dep)

if python.found()
  benchmark('reading', python,
    args: [files('reading.py'), read_csv],
    env: benchmark_environment,
    timeout: 600,
  )
endif
