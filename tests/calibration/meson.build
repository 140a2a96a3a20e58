engine_tests += {
  'calibration': files('test-calibration.c'),
  'calibrate-job': files('test-calibrate-job.c'),
}
