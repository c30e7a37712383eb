sources += files(
  'provider.c',
  'store.c',
)
