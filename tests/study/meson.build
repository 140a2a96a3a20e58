foreach name : ['design', 'study', 'outcomes', 'shards', 'project', 'sample']
  engine_tests += {name: files('test-@0@.c'.format(name), 'tailor-study-testing.c')}
endforeach

executable('make-sample', 'make-sample.c', 'tailor-study-testing.c', dependencies: test_dep)
