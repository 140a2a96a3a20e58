engine_sources += files('tailor-whole-score.c')
kernel_sources += files('tailor-whole-score-kernel.c')
