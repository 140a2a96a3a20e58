engine_sources += files()

subdir('tailor')
subdir('bayes')
subdir('calibrated')
