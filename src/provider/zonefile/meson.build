sources += files(
  'disk.c',
  'edit.c',
  'fields.c',
  'lexer.c',
  'master.c',
  'provider.c',
  'write.c',
)
