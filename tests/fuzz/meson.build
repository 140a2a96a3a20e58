# `run` builds these with clang and libFuzzer. Elsewhere they are only compiled, to keep them sound.
foreach name : ['text', 'workbook', 'key', 'questions', 'request']
  source = 'fuzz-@0@.c'.format(name)
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable('fuzz-' + name, source, dependencies: test_dep, link_args: '-fsanitize=fuzzer')
  else
    static_library('fuzz-' + name, source, dependencies: test_dep)
  endif
endforeach
