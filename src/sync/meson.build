sources += files('apply.c', 'audit.c', 'change_log.c', 'controller.c', 'controller_figures.c',
  'controller_journal.c', 'controller_standing.c', 'cycle.c', 'declarations.c', 'declared.c',
  'explain.c', 'export.c', 'lookups.c', 'reading.c', 'removals.c', 'sending.c', 'sync.c', 'zones.c')
