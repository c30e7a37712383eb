sources += files(
  'check.c',
  'delegation.c',
  'incomplete_input.c',
  'mass_delete.c',
  'ownership.c',
  'proposal.c',
  'refusal_report.c',
  'removal_window.c',
  'scope.c',
  'shared_sets.c',
  'undo_check.c',
)
