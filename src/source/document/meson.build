sources += files(
  'builder.c',
  'document.c',
  'json.c',
  'map.c',
  'value.c',
  'yaml.c',
)
