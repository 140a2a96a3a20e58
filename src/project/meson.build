engine_deps += dependency('zlib')
engine_sources += files('tailor-project-file.c', 'tailor-project.c', 'tailor-stored-work.c')
subdir('format-1')
