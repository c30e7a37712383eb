sources += files(
  'incremental.c',
  'read.c',
  'source.c',
  'wait.c',
)
subdir('document')
subdir('files')
subdir('kubernetes')
