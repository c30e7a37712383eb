sources += files(
  'api.c',
  'auth.c',
  'changes.c',
  'client_config.c',
  'cluster.c',
  'informer.c',
  'kubeconfig.c',
  'watch.c',
)
