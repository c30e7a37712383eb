sources += files(
  'annotations.c',
  'catalog.c',
  'converter.c',
  'kind.c',
  'object.c',
  'options.c',
  'selector.c',
)
subdir('kinds')
subdir('template')
if features['kubernetes']
  subdir('cluster')
endif
