sources += files('arena.c', 'buf.c', 'context.c', 'digest.c', 'error.c', 'file.c', 'json.c',
  'list.c', 'settings.c', 'table.c', 'text.c', 'turn.c')
