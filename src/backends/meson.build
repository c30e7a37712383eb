sources += files('parts.c', 'render.c', 'steps.c')
