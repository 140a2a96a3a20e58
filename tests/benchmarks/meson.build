# The system's own Python is the one that has the distribution's NumPy.
python = find_program('/usr/bin/python3', 'python3', required: false)
benchmark_environment = test_environment + {
  'G_SLICE': '',
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.current_source_dir(),
}

foreach folder : ['replay', 'io', 'inspect', 'calibrate', 'abilities', 'check', 'adaptive', 'bayes', 'efficiency', 'equating', 'assembly', 'study', 'plot', 'window', 'supermatrix', 'features']
  subdir(folder)
endforeach
subdir('live')
subdir('sparse')
subdir('compare')
