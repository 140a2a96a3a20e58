engine_deps += dependency('zlib')
engine_sources += files('tailor-envelope.c', 'tailor-project.c')
