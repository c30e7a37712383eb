sources += files(
  'missing.c',
  'snapshot.c',
  'zone_index.c',
)
