if get_option('app')
  benchmark('supermatrix', with_display,
    args: executable('supermatrix-benchmark', 'supermatrix-benchmark.c',
      dependencies: app_test_dep,
      build_by_default: false,
    ),
    timeout: 600,
  )
endif
