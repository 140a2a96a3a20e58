efficiency_accuracy = executable('efficiency-accuracy', 'efficiency-accuracy.c', lord_design,
  include_directories: include_directories('../../efficiency'),
  dependencies: test_dep,
)
foreach study : ['errors', 'halves', 'coverage', 'claims', 'speed']
  benchmark('efficiency-' + study, efficiency_accuracy,
    args: study,
    env: benchmark_environment,
    timeout: 900,
  )
endforeach
