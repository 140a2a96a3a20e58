live_testing = files('tailor-live-testing.c')

# These tests store thousands of answers, each with its waits for the disk, unless it is in memory.
live_environment = test_environment + {'TAILOR_CLI': tailor_cli.full_path()}
if import('fs').is_dir('/dev/shm')
  live_environment += {'TMPDIR': '/dev/shm'}
endif

foreach name : ['grades', 'guards', 'serve', 'sitting', 'sitting-file']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), live_testing, dependencies: test_dep),
    depends: tailor_cli,
    env: live_environment,
    protocol: 'tap',
    suite: 'engine',
    timeout: 300,
  )
endforeach
