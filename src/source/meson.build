sources += files(
  'read.c',
  'revise.c',
  'source.c',
  'wait.c',
)
subdir('document')
subdir('files')
subdir('kubernetes')
