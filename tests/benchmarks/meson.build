foreach folder : ['replay', 'io', 'calibrate', 'adaptive', 'bayes', 'efficiency', 'study', 'window']
  subdir(folder)
endforeach
