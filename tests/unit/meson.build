# Each name stands for test_NAME.c, which defines add_tests(); see support.h.
unit_tests = [
  'containers',
  'context',
  'coverage',
  'encoding',
  'finalizers',
  'groups',
  'host_objects',
  'json',
  'local_providers',
  'mass_delete',
  'memory_testing',
  'merged_sources',
  'model',
  'one_source',
  'outside_lookup',
  'os',
  'ownership',
  'plan',
  'replacement',
  'safety',
  'settings',
  'sync',
  'text',
  'write_queue',
]
if features['files']
  unit_tests += ['controller', 'document', 'source', 'template']
endif

if features['aws']
  unit_tests += ['aws', 'net']
endif
if features['resolver']
  unit_tests += ['dns']
endif

if features['google']
  unit_tests += ['google']
endif

support = static_library('unit-support', 'support.c', 'sync_fixture.c', 'zone_fixture.c',
  dependencies: [check, internal_dep])
foreach name : unit_tests
  program = executable('test_' + name, 'test_' + name + '.c',
    link_with: support, dependencies: [check, internal_dep])
  test(name, program, suite: 'unit', timeout: 120)
endforeach
