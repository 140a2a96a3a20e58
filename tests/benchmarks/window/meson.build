if get_option('app')
  benchmark('window', with_display,
    args: executable('window-benchmark', 'window-benchmark.c', 'window-class.c', 'window-files.c', 'window-live.c',
      'window-meter.c', live_testing,
      include_directories: include_directories('../../live'),
      dependencies: app_test_dep,
      build_by_default: false,
    ),
    env: {'TAILOR_SHARED': test_environment['TAILOR_SHARED']},
    timeout: 1800,
  )
endif
