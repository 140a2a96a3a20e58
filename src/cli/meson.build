tailor_cli = executable('tailor-cli',
  'main.c',
  'tailor-outputs.c',
  'tailor-invocation.c',
  dependencies: engine_dep,
  install: true,
)
