sources += files(
  'contributions.c',
  'missing.c',
  'snapshot.c',
  'zone_index.c',
)
