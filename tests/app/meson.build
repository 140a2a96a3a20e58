with_display = find_program('with-display')

waiting_dep = declare_dependency(
  link_with: static_library('waiting', 'tailor-waiting.c', dependencies: engine_dep),
  include_directories: include_directories('.'),
)

# The model's tests need no display.
foreach name : ['document', 'worker']
  test('model-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [model_dep, test_dep, waiting_dep]),
    env: test_environment,
    protocol: 'tap',
    suite: 'app',
  )
endforeach

app_test_dep = declare_dependency(
  link_whole: static_library('app-testing', 'tailor-app-testing.c', 'tailor-leak-check.c',
    dependencies: [toolkit_dep, test_dep],
  ),
  dependencies: [app_dep, test_dep, waiting_dep],
)

executable('screenshot', 'screenshot.c', dependencies: app_test_dep, build_by_default: false)

# Each NAME stands for test-NAME.c.
app_tests = [
  'assemble-page',
  'checks-pages',
  'blueprint-panel',
  'data-page',
  'efficiency-page',
  'equate-page',
  'help-pages',
  'input',
  'live-pages',
  'projects',
  'run-page',
  'settings-form',
  'stress',
  'study-page',
  'supermatrix-page',
  'widgets',
  'window',
]
further_sources = {'checks-pages': planted_test, 'live-pages': live_testing, 'stress': planted_test}

foreach name : app_tests
  test('app-' + name, with_display,
    args: executable('test-' + name, 'test-@0@.c'.format(name), further_sources.get(name, []),
      dependencies: app_test_dep,
      export_dynamic: true,
    ),
    env: test_environment + {'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data'},
    depends: schemas,
    protocol: 'tap',
    suite: 'app',
    timeout: 300,
  )
endforeach

test('app-german', in_german,
  args: [
    with_display.full_path(),
    executable('test-german', 'test-german.c', dependencies: app_test_dep, export_dynamic: true),
  ],
  env: test_environment + german_environment + {
    'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data',
  },
  depends: [schemas, catalogues],
  protocol: 'tap',
  suite: 'app',
  timeout: 300,
)
