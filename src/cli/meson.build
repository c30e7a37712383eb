cli_sources = files(
  'args.c',
  'cmd_groups.c',
  'cmd_lb.c',
  'cmd_wait.c',
  'commands.c',
  'flags_source.c',
  'help.c',
  'log.c',
  'main.c',
  'output.c',
  'signals.c',
  'suggest.c',
)
cli_dependencies = [clouddns_dep]
cli_args = []
