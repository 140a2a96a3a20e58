calibration_trials = files('tailor-trial.c')
engine_tests += {
  'calibration': files('test-calibration.c'),
  'calibration-designs': files('test-calibration-designs.c') + calibration_trials,
  'calibration-points': files('test-calibration-points.c'),
  'large-pools': files('test-large-pools.c'),
  'keying': files('test-keying.c'),
  'calibrate-job': files('test-calibrate-job.c') + calibration_trials,
}
