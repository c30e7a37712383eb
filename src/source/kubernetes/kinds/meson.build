sources += files(
  'dns_endpoint.c',
  'endpoint_slice.c',
  'gateway.c',
  'grpc_route.c',
  'http_route.c',
  'ingress.c',
  'namespace.c',
  'node.c',
  'route.c',
  'service.c',
)
