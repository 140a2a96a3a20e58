foreach name : ['check-accuracy', 'dif-accuracy']
  benchmark(name, executable(name, name + '.c', planted_test, dependencies: test_dep), timeout: 900)
endforeach
if python.found()
  benchmark('check', python,
    args: [files('check.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 600,
  )
endif
