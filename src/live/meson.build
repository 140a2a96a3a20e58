engine_sources += files(
  'tailor-api.c',
  'tailor-credentials.c',
  'tailor-grades.c',
  'tailor-listener.c',
  'tailor-microhttpd.c',
  'tailor-network.c',
  'tailor-proctor.c',
  'tailor-register.c',
  'tailor-roster.c',
  'tailor-server.c',
  'tailor-sitting-control.c',
  'tailor-sitting-engine.c',
  'tailor-sitting-form.c',
  'tailor-sitting-setup.c',
  'tailor-sitting-status.c',
  'tailor-sitting.c',
)
engine_sources += gnome.compile_resources('tailor-page-resources', 'page.gresource.xml',
  c_name: 'tailor_page',
  extra_args: '--manual-register',
)

# Only the header of libmicrohttpd is needed here: see tailor-microhttpd.h.
microhttpd_dep = dependency('libmicrohttpd', version: '>= 0.9.73')
engine_deps += [
  dependency('gmodule-no-export-2.0'),
  dependency('libqrencode'),
  dependency('sqlite3', version: '>= 3.38'),
  microhttpd_dep.partial_dependency(compile_args: true),
]
