calibrated_accuracy = executable('calibrated-accuracy', 'calibrated-accuracy.c', dependencies: test_dep)
foreach study : ['scores', 'decisions', 'rules', 'simulated']
  benchmark('calibrated-' + study, calibrated_accuracy, args: study, env: benchmark_environment, timeout: 600)
endforeach

if python.found()
  benchmark('adaptive', python,
    args: [files('adaptive.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 600,
  )
  benchmark('adaptive-abilities', python,
    args: [files('several_abilities.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 600,
  )
endif
