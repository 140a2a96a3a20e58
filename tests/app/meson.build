with_display = find_program('with-display')

app_test_dep = declare_dependency(
  link_with: static_library('app-testing', 'tailor-app-testing.c',
    dependencies: [toolkit_dep, test_dep],
  ),
  include_directories: include_directories('.'),
  dependencies: [app_dep, test_dep],
)

executable('screenshot', 'screenshot.c', dependencies: app_test_dep, build_by_default: false)

# Each NAME stands for test-NAME.c.
app_tests = [
  'data-page',
  'efficiency-page',
  'input',
  'projects',
  'run-page',
  'settings-form',
  'stress',
  'study-page',
  'supermatrix-page',
  'widgets',
  'window',
  'worker',
]

foreach name : app_tests
  environment = test_environment + {'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data'}
  # GTK 4.8's file chooser leaks, so all tests that open it are in this one program.
  if name == 'input'
    environment += {'LSAN_OPTIONS': 'detect_leaks=0'}
  endif
  test('app-' + name, with_display,
    args: executable('test-' + name, 'test-@0@.c'.format(name),
      dependencies: app_test_dep,
      export_dynamic: true,
    ),
    env: environment,
    depends: schemas,
    protocol: 'tap',
    suite: 'app',
    timeout: 300,
  )
endforeach
