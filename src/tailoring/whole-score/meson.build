engine_sources += files('tailor-item-blocks.c', 'tailor-whole-score.c')
kernel_sources += files('tailor-plain-gains-kernel.c', 'tailor-whole-score-kernel.c')
