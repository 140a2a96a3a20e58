if python.found()
  foreach name : ['search', 'decisions']
    benchmark('assembly-' + name, python,
      args: [files(name + '.py'), tailor_cli],
      env: benchmark_environment,
      timeout: 600,
    )
  endforeach
endif

benchmark('shadow-tests', executable('shadow-tests', 'shadow-tests.c', dependencies: test_dep),
  args: ['100', '7'],
  env: benchmark_environment,
  timeout: 1200,
)
