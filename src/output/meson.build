sources += files(
  'explain.c',
  'export.c',
  'exportable.c',
  'render.c',
)
subdir('saved')
subdir('terraform')
