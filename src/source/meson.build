sources += files('contents.c', 'endpoint_file.c', 'input.c', 'read.c', 'revise.c', 'source.c',
  'wait.c',
  'document/builder.c', 'document/document.c', 'document/json.c', 'document/map.c',
  'document/value.c', 'document/yaml.c',
  'objects/annotations.c', 'objects/catalog.c', 'objects/dns_endpoint.c', 'objects/ingress.c',
  'objects/kind.c', 'objects/naming.c', 'objects/object.c', 'objects/options.c', 'objects/route.c',
  'objects/selector.c', 'objects/service.c', 'objects/template.c')
if features['kubernetes']
  sources += files('cluster/access.c', 'cluster/api.c', 'cluster/changes.c', 'cluster/cluster.c',
    'cluster/feed.c', 'cluster/kubeconfig.c', 'cluster/sign_in.c', 'cluster/watch.c')
endif
