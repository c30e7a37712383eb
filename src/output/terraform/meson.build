sources += files(
  'aws.c',
  'conflicts.c',
  'desired.c',
  'google.c',
  'hcl.c',
  'labels.c',
  'references.c',
  'run.c',
  'terraform.c',
  'zones.c',
)
