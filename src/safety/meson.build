sources += files(
  'check.c',
  'mass_delete.c',
  'ownership.c',
  'proposal.c',
  'removal_window.c',
  'scope.c',
)
