sources += files(
  'annotations.c',
  'catalog.c',
  'converter.c',
  'kind.c',
  'object.c',
  'options.c',
  'selector.c',
  'template.c',
)
subdir('kinds')
if features['kubernetes']
  subdir('cluster')
endif
