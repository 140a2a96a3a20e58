foreach name : ['design', 'study', 'shards', 'project']
  engine_tests += {name: files('test-@0@.c'.format(name), 'tailor-study-testing.c')}
endforeach
