sources += files(
  'execute.c',
  'functions.c',
  'parse.c',
  'value.c',
)
