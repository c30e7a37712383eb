sources += files(
  'adjusted.c',
  'contributions.c',
  'missing.c',
  'set_sources.c',
  'snapshot.c',
  'zone_index.c',
)
