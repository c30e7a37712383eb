sources += files(
  'annotations.c',
  'catalog.c',
  'kind.c',
  'naming.c',
  'object.c',
  'options.c',
  'selector.c',
  'template.c',
)
subdir('kinds')
if features['kubernetes']
  subdir('cluster')
endif
