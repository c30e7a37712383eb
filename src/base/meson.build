sources += files('arena.c', 'buf.c', 'context.c', 'digest.c', 'error.c', 'file.c', 'json.c',
  'json_scan.c', 'json_tree.c', 'list.c', 'settings.c', 'table.c', 'text.c', 'turn.c')
