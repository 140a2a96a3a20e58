datadir = get_option('datadir')

install_data('icons/apps' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons/apps' / app_id + '-symbolic.svg',
  install_dir: datadir / 'icons/hicolor/symbolic/apps',
)
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')

# For running from the build folder, with GSETTINGS_SCHEMA_DIR set to this one.
schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')

desktop_entry = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)
metainfo = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)
i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'mime/packages',
)

validations = {
  'desktop-entry': ['desktop-file-validate', desktop_entry],
  'schema': ['glib-compile-schemas', ['--strict', '--dry-run', meson.current_source_dir()]],
}
foreach name, command : validations
  validator = find_program(command[0], required: false)
  if validator.found()
    test(name, validator, args: command[1], suite: 'data')
  endif
endforeach
if find_program('appstreamcli', required: false).found()
  test('metainfo', find_program('../build-aux/validate-metainfo'), args: metainfo, suite: 'data')
endif

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: get_option('app'),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
