sources += files(
  'adjust.c',
  'alias_rules.c',
  'backends.c',
  'batch.c',
  'builtin.c',
  'capabilities.c',
  'groups.c',
  'host_credentials.c',
  'page.c',
  'provider.c',
  'send_step.c',
  'zones.c',
)
subdir('memory')
foreach feature : ['aws', 'google', 'rfc2136', 'webhook', 'zonefile']
  if features[feature]
    subdir(feature)
  endif
endforeach
