engine_tests += {
  'assembly': files('test-assembly.c'),
  'assemble-job': files('test-assemble-job.c'),
}
