sources += files(
  'config_file.c',
  'incremental.c',
  'read.c',
  'source.c',
  'wait.c',
)
subdir('document')
subdir('files')
subdir('kubernetes')
