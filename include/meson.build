public_include = include_directories('.')
public_headers = files(
  'clouddns/backends.h',
  'clouddns/balancer.h',
  'clouddns/base.h',
  'clouddns/clouddns.h',
  'clouddns/config_file.h',
  'clouddns/context.h',
  'clouddns/coverage.h',
  'clouddns/controller.h',
  'clouddns/credentials.h',
  'clouddns/dns_ops.h',
  'clouddns/endpoint.h',
  'clouddns/groups.h',
  'clouddns/lookup.h',
  'clouddns/object_result.h',
  'clouddns/plan.h',
  'clouddns/planner.h',
  'clouddns/problem.h',
  'clouddns/provider.h',
  'clouddns/record.h',
  'clouddns/saved.h',
  'clouddns/source.h',
  'clouddns/sync.h',
  'clouddns/terraform.h',
  'clouddns/version.h',
  'clouddns/testing.h',
  'clouddns/waiter.h',
)
# version.h is committed, so that the headers can also be used straight from a checkout.
if not import('fs').read('clouddns/version.h').contains('"' + meson.project_version() + '"')
  error('include/clouddns/version.h has another version than meson.build; run bindings/generate.sh')
endif
if not get_option('wheel')
  install_headers(public_headers, subdir: 'clouddns')
endif
