engine_sources += files('tailor-item-context.c', 'tailor-item-figures.c', 'tailor-item-job.c')
jobs += 'item'
