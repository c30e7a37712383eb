sources += files(
  'api.c',
  'api_queue.c',
  'auth.c',
  'changes.c',
  'client_config.c',
  'cluster.c',
  'cluster_id.c',
  'informer.c',
  'kubeconfig.c',
  'status_writer.c',
  'watch.c',
)
