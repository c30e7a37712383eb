sources += files('problem.c')
