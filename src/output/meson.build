sources += files(
  'explain.c',
  'export.c',
  'render.c',
)
subdir('saved')
subdir('terraform')
