sources += files(
  'api.c',
  'auth.c',
  'changes.c',
  'client_config.c',
  'cluster.c',
  'cluster_id.c',
  'informer.c',
  'kubeconfig.c',
  'watch.c',
)
