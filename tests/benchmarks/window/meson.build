if get_option('app')
  benchmark('window', with_display,
    args: executable('window-benchmark', 'window-benchmark.c', 'window-meter.c',
      dependencies: app_test_dep,
      build_by_default: false,
    ),
    env: {'TAILOR_SHARED': test_environment['TAILOR_SHARED']},
    timeout: 600,
  )
endif
