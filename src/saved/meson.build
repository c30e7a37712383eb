sources += files('apply.c', 'basis.c', 'checksum.c', 'load.c', 'replay.c', 'save.c', 'sets.c')
