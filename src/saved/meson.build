sources += files('apply.c', 'frame.c', 'guard.c', 'load.c', 'replay.c', 'save.c', 'sets.c')
