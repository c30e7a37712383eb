sources += files(
  'annotations.c',
  'catalog.c',
  'converter.c',
  'dependencies.c',
  'hostname_resolver.c',
  'kind.c',
  'network.c',
  'object.c',
  'options.c',
  'record_rules.c',
  'selector.c',
)
subdir('kinds')
subdir('template')
if features['kubernetes']
  subdir('cluster')
endif
