bayes_accuracy = executable('bayes-accuracy', 'bayes-accuracy.c', 'bayes-study.c', dependencies: test_dep)
foreach study : ['simulated', 'errorless', 'real', 'real-short']
  benchmark('bayes-' + study, bayes_accuracy, args: study, env: benchmark_environment, timeout: 600)
endforeach

bayes_structure = executable('bayes-structure', 'bayes-structure.c', 'bayes-study.c', dependencies: test_dep)
foreach study : ['areas', 'medical', 'arrival', 'live']
  benchmark('bayes-' + study + '-targets', bayes_structure, args: study, env: benchmark_environment, timeout: 600)
endforeach

error_coverage = executable('error-coverage', 'error-coverage.c', dependencies: test_dep)
foreach method : ['bayes', 'cat']
  benchmark(method + '-errors', error_coverage, args: method, env: benchmark_environment, timeout: 600)
endforeach

if python.found()
  benchmark('bayes-speed', python,
    args: [files('speed.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 600,
  )
endif
