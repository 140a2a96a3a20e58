benchmark('abilities-accuracy',
  executable('abilities-accuracy', 'abilities-accuracy.c', dependencies: engine_dep),
  timeout: 600,
)
