sources += files(
  'faults.c',
  'lookups.c',
  'provider.c',
  'store.c',
  'testing.c',
)
