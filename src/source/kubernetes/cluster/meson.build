sources += files(
  'access.c',
  'api.c',
  'auth.c',
  'changes.c',
  'cluster.c',
  'informer.c',
  'kubeconfig.c',
  'watch.c',
)
