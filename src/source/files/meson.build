sources += files(
  'contents.c',
  'endpoint_file.c',
  'input.c',
)
