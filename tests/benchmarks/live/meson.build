benchmark('live-load',
  executable('live-load', 'live-load.c', 'bare-server.c', live_testing,
    include_directories: include_directories('../../live'),
    dependencies: [test_dep, microhttpd_dep],
  ),
  depends: tailor_cli,
  env: benchmark_environment + {'TAILOR_CLI': tailor_cli.full_path()},
  timeout: 900,
)

benchmark('live-grades',
  executable('live-grades', 'live-grades.c', live_testing,
    include_directories: include_directories('../../live'),
    dependencies: test_dep,
  ),
  env: benchmark_environment,
  timeout: 900,
)
