test_environment = {
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'leaks.supp' + ':print_suppressions=0',
  'TAILOR_SHARED': meson.project_source_root() / '..' / 'shared',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

test_dep = declare_dependency(
  link_with: static_library('testing', 'tailor-testing.c', 'tailor-sample-figures.c',
    dependencies: engine_dep,
  ),
  include_directories: include_directories('.'),
  dependencies: [engine_dep, dependency('json-glib-1.0')],
)

in_german = find_program('in-german')
german_environment = {'TAILOR_LOCALEDIR': meson.project_build_root() / 'po'}

# Each folder adds NAME: [sources] for the programs that need no more than test_dep.
engine_tests = {}

foreach folder : [
  'core', 'data', 'irt', 'calibration', 'checks', 'assembly', 'tailoring', 'bayes', 'calibrated', 'efficiency', 'equating', 'io', 'inspect', 'plot',
  'run', 'compare', 'study', 'supermatrix', 'cli', 'regression',
  'questions',
  'live',
]
  subdir(folder)
endforeach

foreach name, sources : engine_tests
  test(name, executable('test-' + name, sources, dependencies: test_dep),
    env: test_environment,
    protocol: 'tap',
    suite: 'engine',
    timeout: 300,
  )
endforeach

if get_option('app')
  subdir('app')
endif
subdir('benchmarks')
subdir('fuzz')
