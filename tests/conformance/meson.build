suite = static_library('conformance-suite', 'atomicity.c', 'batches.c',
  'conformance.c', 'fixture.c', 'syncs.c',
  dependencies: clouddns_dep)
executable('conformance', 'main.c', link_with: suite, dependencies: clouddns_dep)
executable('conformance-outside', 'outside.c', link_with: suite, dependencies: clouddns_dep)
