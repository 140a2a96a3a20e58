benchmark('calibration-accuracy',
  executable('calibration-accuracy', 'calibration-accuracy.c', dependencies: engine_dep),
  timeout: 600,
)
benchmark('calibration-designs',
  executable('calibration-designs', 'calibration-designs.c', calibration_trials, dependencies: engine_dep),
  timeout: 600,
)
if python.found()
  benchmark('calibrate', python,
    args: [files('calibrate.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 600,
  )
  benchmark('calibrate-points', python,
    args: [files('points.py'), tailor_cli],
    env: benchmark_environment,
    timeout: 600,
  )
endif
