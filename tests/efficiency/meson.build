lord_design = files('tailor-lord-design.c')
