engine_sources += files('tailor-format-1.c', 'tailor-format-1-window.c')

engine_sources += files('tailor-format-1-answers.c')
format_1_parts += 'answers'

engine_sources += files('tailor-format-1-bank.c')
format_1_parts += 'bank'

engine_sources += files('tailor-format-1-notes.c')
format_1_parts += ['dataset', 'result']

engine_sources += files('tailor-format-1-study.c')
format_1_parts += ['cohort', 'study']
engine_sources += files('tailor-format-1-run.c')
format_1_parts += 'run'
