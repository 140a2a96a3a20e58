project('tailor', 'c',
  version: '1.0.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

app_id = 'io.github.tailor.Tailor'

# The oldest versions supported. Pinning both ends keeps newer API out and newer deprecations quiet.
floors = {'GLIB': '2.74', 'GDK': '4.8', 'ADW': '1.2'}
foreach prefix, floor : floors
  pin = '@0@_VERSION_@1@'.format(prefix, floor.underscorify())
  add_project_arguments(
    '-D@0@_VERSION_MIN_REQUIRED=@1@'.format(prefix, pin),
    '-D@0@_VERSION_MAX_ALLOWED=@1@'.format(prefix, pin),
    language: 'c',
  )
endforeach

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Tailor"',
  cc.get_supported_arguments(
    '-fno-math-errno',
    '-fno-trapping-math',
    '-fopenmp-simd',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-format-nonliteral',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

cc.has_header('Random123/philox.h', required: true)
engine_deps = [
  dependency('gio-2.0', version: '>= ' + floors['GLIB']),
  dependency('gio-unix-2.0'),
  dependency('gsl'),
  dependency('libcmark'),
  dependency('libgsf-1'),
  dependency('pangocairo'),
  dependency('threads'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('glpk', has_headers: 'glpk.h'),
  cc.find_library('readstat', has_headers: 'readstat.h'),
  cc.find_library('m'),
]

config = configuration_data()
config.set_quoted('APP_ID', app_id)
config.set_quoted('GETTEXT_PACKAGE', 'tailor')
config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('PACKAGE_VERSION', meson.project_version())
configure_file(output: 'config.h', configuration: config)
includes = include_directories('.', 'src')

subdir('data')
subdir('docs')
subdir('src')
subdir('po')
subdir('docs/man')
if get_option('tests')
  subdir('tests')
endif
