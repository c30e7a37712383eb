sources += files('guard.c')
