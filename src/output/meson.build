sources += files(
  'explain.c',
  'export.c',
  'exportable.c',
  'list.c',
  'owners.c',
  'render.c',
)
subdir('saved')
subdir('terraform')
