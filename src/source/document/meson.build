sources += files(
  'builder.c',
  'diagnose.c',
  'document.c',
  'json.c',
  'map.c',
  'value.c',
  'yaml.c',
)
