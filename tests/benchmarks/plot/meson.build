benchmark('figures', executable('figures-benchmark', 'figures-benchmark.c', dependencies: test_dep),
  timeout: 120,
)

if get_option('app')
  benchmark('table', with_display,
    args: executable('table-benchmark', 'table-benchmark.c', dependencies: app_test_dep),
    env: benchmark_environment + {'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data'},
    depends: schemas,
    timeout: 120,
  )
endif
