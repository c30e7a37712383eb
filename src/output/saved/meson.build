sources += files(
  'format.c',
  'load.c',
  'save.c',
  'sets.c',
  'undo.c',
)
