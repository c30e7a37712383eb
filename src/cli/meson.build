cli_sources = files(
  'args.c',
  'cmd_apply.c',
  'cmd_completion.c',
  'cmd_explain.c',
  'cmd_export.c',
  'cmd_external_dns.c',
  'cmd_groups.c',
  'cmd_lb.c',
  'cmd_list.c',
  'cmd_mate.c',
  'cmd_plan.c',
  'cmd_run.c',
  'cmd_terraform.c',
  'cmd_wait.c',
  'commands.c',
  'config_flags.c',
  'external_dns_flags.c',
  'external_dns_providers.c',
  'external_dns_translation.c',
  'files.c',
  'flags_source.c',
  'flags_sync.c',
  'help.c',
  'listener.c',
  'log.c',
  'main.c',
  'manual.c',
  'messages.c',
  'output.c',
  'report.c',
  'saved.c',
  'signals.c',
  'undo.c',
  '../base/suggest.c',
)
cli_dependencies = [clouddns_dep]
cli_args = []

microhttpd = dependency('libmicrohttpd', version: '>= 0.9.71', required: get_option('metrics'))
features += {'metrics': microhttpd.found()}
cli_dependencies += microhttpd
cli_args += '-DCLI_WITH_METRICS=@0@'.format(microhttpd.found() ? 1 : 0)
