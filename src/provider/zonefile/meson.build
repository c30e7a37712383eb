sources += files(
  'disk.c',
  'edit.c',
  'fields.c',
  'folder.c',
  'lexer.c',
  'master.c',
  'provider.c',
  'write.c',
)
