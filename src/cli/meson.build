tailor_cli = executable('tailor-cli',
  'main.c',
  'tailor-delivery.c',
  'tailor-invocation.c',
  dependencies: engine_dep,
  install: true,
)
