check = dependency('check', required: get_option('tests'))
if check.found()
  subdir('unit')
endif
subdir('abi')
subdir('conformance')

# These need all of the library, Linux, and a linker that has --wrap.
is_linux = host_machine.system() == 'linux'
whole = is_linux and cc.has_link_argument('-Wl,--wrap=malloc')
foreach feature, _ : needs
  whole = whole and features[feature]
endforeach
if whole
  wrap_allocations = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=realpath'
  subdir('fuzz')
  subdir('guest')
endif
stepper = executable('stepper', 'e2e/stepper.c', dependencies: clouddns_dep)
callers = executable('callers', 'e2e/sync/callers.c',
  dependencies: [clouddns_dep, dependency('threads')])
executable('delete-zone', 'e2e/providers/delete_zone.c', dependencies: internal_dep)
if features['aws']
  executable('print-endpoints', 'e2e/aws/print_endpoints.c', dependencies: internal_dep)
endif
foreach release : ['release-1.0', 'release-1.1']
  executable(release + '-client', release / 'client.c', dependencies: clouddns_dep)
endforeach
subdir('bench')
if is_linux
  subdir('simulation')
endif
