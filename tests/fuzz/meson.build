# `run` builds these with clang and libFuzzer. Elsewhere they are only compiled, to keep them sound.
foreach name : ['text', 'workbook', 'key', 'questions']
  source = 'fuzz-@0@.c'.format(name)
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable('fuzz-' + name, source, dependencies: engine_dep, link_args: '-fsanitize=fuzzer')
  else
    static_library('fuzz-' + name, source, dependencies: engine_dep)
  endif
endforeach
