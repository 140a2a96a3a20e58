benchmark('calibration-accuracy',
  executable('calibration-accuracy', 'calibration-accuracy.c', dependencies: engine_dep),
  timeout: 600,
)
