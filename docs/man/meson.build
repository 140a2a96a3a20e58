man_folder = get_option('mandir') / 'man1'

if get_option('app')
  configure_file(
    input: 'tailor.1.in',
    output: 'tailor.1',
    configuration: {'VERSION': meson.project_version(), 'APP_ID': app_id},
    install_dir: man_folder,
  )
endif

# Its commands and options are read from the program itself, which a cross build may not run.
if meson.can_run_host_binaries()
  custom_target('tailor-cli.1',
    input: 'tailor-cli.1.in',
    output: 'tailor-cli.1',
    command: [find_program('describe-commands.py'), tailor_cli, '@INPUT@', meson.project_version()],
    capture: true,
    install: true,
    install_dir: man_folder,
  )
endif
