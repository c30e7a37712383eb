sources += files(
  'adjusted.c',
  'contributions.c',
  'missing.c',
  'snapshot.c',
  'zone_index.c',
)
