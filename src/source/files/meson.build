sources += files(
  'contents.c',
  'endpoint_file.c',
  'foreign_format.c',
  'input.c',
)
