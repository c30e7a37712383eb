sources += files(
  'client.c',
  'endpoint.c',
  'filter.c',
  'listing.c',
  'provider.c',
)
