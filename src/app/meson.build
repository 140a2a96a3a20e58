app_sources = files('tailor-application.c')
# Each NAME stands for ui/NAME.ui, whose resource is TAILOR_RESOURCE_PATH "/NAME.ui".
templates = ['tailor-about']
# Other resources, as paths from the top of the source tree. They keep that path.
resources = ['ui/style.css']
# Each NAME stands for tailor_NAME_page_get_type(), in the order within its group.
pages = []

subdir('model')
subdir('widgets')
subdir('blueprint')
subdir('page')
subdir('data')
subdir('checks')
subdir('groups')
subdir('scores')
subdir('run')
subdir('supermatrix')
subdir('compare')
subdir('form-pair')
subdir('efficiency')
subdir('assemble')
subdir('equate')
subdir('study')
subdir('live')
subdir('window')

resource_path = '/' + app_id.replace('.', '/')
entries = []
foreach name : templates
  entries += '<file alias="@0@.ui">ui/@0@.ui</file>'.format(name)
endforeach
foreach path : resources
  entries += '<file>@0@</file>'.format(path)
endforeach
icons = ['apps' / app_id]
foreach name : ['run', 'supermatrix', 'compare', 'efficiency', 'assemble', 'equate', 'study', 'data', 'overview', 'checks', 'groups', 'scores', 'help']
  icons += 'actions/tailor-@0@-symbolic'.format(name)
endforeach
icons += ['actions/tailor-questions-symbolic', 'actions/tailor-sitting-symbolic']
foreach icon : icons
  entries += '<file alias="icons/scalable/@0@.svg">data/icons/@0@.svg</file>'.format(icon)
endforeach
app_sources += gnome.compile_resources('tailor-resources',
  configure_file(
    input: 'tailor.gresource.xml.in',
    output: 'tailor.gresource.xml',
    configuration: {'PREFIX': resource_path, 'FILES': '\n    '.join(entries)},
  ),
  source_dir: meson.project_source_root(),
  c_name: 'tailor',
)

calls = []
foreach name : pages
  calls += 'X (@0@)'.format(name)
endforeach
configure_file(output: 'tailor-pages.h', configuration: {'TAILOR_EACH_PAGE(X)': ' '.join(calls)})

toolkit_dep = declare_dependency(
  compile_args: '-DTAILOR_RESOURCE_PATH="@0@"'.format(resource_path),
  dependencies: [
    model_dep,
    dependency('gtk4', version: '>= ' + floors['GDK']),
    dependency('libadwaita-1', version: '>= ' + floors['ADW']),
  ],
)

# Linked whole, because nothing names the constructor that registers the resources.
app_dep = declare_dependency(
  link_whole: static_library('app', app_sources, dependencies: toolkit_dep),
  dependencies: toolkit_dep,
)

executable('tailor', 'main.c', dependencies: app_dep, install: true)
