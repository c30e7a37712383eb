sources += files(
  'aws.c',
  'google.c',
  'hcl.c',
  'labels.c',
  'obstacles.c',
  'references.c',
  'terraform.c',
  'wanted.c',
  'zones.c',
)
