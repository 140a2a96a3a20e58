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

efficiency_unlike = executable('efficiency-unlike', 'efficiency-unlike.c', lord_design,
  include_directories: include_directories('../../efficiency'),
  dependencies: test_dep,
)
foreach name, options : {'same': [], 'separate': ['--separate'], 'one-file': ['--one-file']}
  benchmark('efficiency-unlike-' + name, efficiency_unlike,
    args: options,
    env: benchmark_environment,
    timeout: 1800,
  )
endforeach

benchmark('passage-search', executable('passage-search', 'passage-search.c', dependencies: test_dep),
  env: benchmark_environment,
  timeout: 300,
)
