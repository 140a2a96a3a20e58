tailor_cli = executable('tailor-cli',
  'main.c',
  'tailor-outputs.c',
  'tailor-interruption.c',
  'tailor-invocation.c',
  'tailor-targets.c',
  dependencies: engine_dep,
  install: true,
)
