world = static_library('simulation', 'checks.c', 'cloud.c', 'guard_checks.c', 'guards.c', 'main.c',
  'markers.c', 'outcome.c', 'person.c', 'sharing.c', 'store.c', 'support.c', 'wishes.c',
  include_directories: public_include, dependencies: libraries)
pretend = ['-Wl,--wrap=clock_gettime,--wrap=nanosleep,--wrap=getentropy']
simulation = executable('simulation', link_whole: world, dependencies: internal_dep,
  link_args: pretend)
test('simulation', simulation, suite: 'unit', timeout: 300)
# With this seed, a person deletes the marker of a name whose sets are read again in every cycle.
test('simulation of a deleted marker', simulation, args: ['--seed', '521159', '--steps', '1'],
  suite: 'unit')

# The simulation must notice when a safeguard is taken out.
mutants = {
  'compare-and-swap': ['provider/batch.c', 'without its marker'],
  'ownership': ['ownership/view.c', 'changed a foreign record'],
  'failed-source': ['safety/incomplete_input.c', 'while a source was failing'],
  'invalid-endpoint': ['safety/incomplete_input.c', 'pending or invalid'],
  'merged-values': ['safety/incomplete_input.c', 'dropped a value'],
  'stored-hold': ['safety/mass_delete.c', 'repeating a run'],
  'all-zones': ['safety/mass_delete.c', 'over the limit'],
  'short-lived-names': ['safety/removal_window.c', 'short-lived'],
  'other-cluster': ['safety/scope.c', 'another cluster'],
  'delegation': ['safety/check.c', 'delegation hides'],
  'held-warning': ['safety/check.c', 'neither applied nor reported'],
  'shared-values': ['ownership/name_state.c', 'lost a wanted value'],
  'read-only-plan': ['sync/sync.c', 'read-only call'],
}
foreach safeguard, mutant : mutants
  source = custom_target(input: ['mutate.py', '../../src' / mutant[0]],
    output: safeguard + '.c', command: [python, '@INPUT0@', safeguard, '@INPUT1@'], capture: true)
  program = executable('without-' + safeguard, source, link_whole: world,
    dependencies: internal_dep, link_args: pretend, build_by_default: false)
  test('without ' + safeguard, program, args: ['--expect', mutant[1]], suite: 'mutants',
    timeout: 300)
endforeach

stepwise = static_library('simulation-stepwise', 'stepwise_checks.c', 'stepwise_main.c',
  'stepwise_provider.c', 'stepwise_sharing.c', include_directories: public_include)
test('simulation without atomic batches',
  executable('simulation-stepwise', link_whole: stepwise, link_with: world,
    dependencies: internal_dep, link_args: pretend),
  suite: 'stepwise', timeout: 300)

stepwise_mutants = {
  'next-sum': ['ownership/registry_clouddns.c', 'is not marked'],
  'marker-first': ['sync/name_steps.c', 'is not marked'],
  'removed-values': ['sync/name_steps.c', 'is not marked'],
  'marker-rollback': ['sync/name_steps.c', 'foreign record'],
}
foreach safeguard, mutant : stepwise_mutants
  source = custom_target(input: ['mutate.py', '../../src' / mutant[0]],
    output: safeguard + '.c', command: [python, '@INPUT0@', safeguard, '@INPUT1@'], capture: true)
  program = executable('without-' + safeguard, source, link_whole: stepwise, link_with: world,
    dependencies: internal_dep, link_args: pretend, build_by_default: false)
  test('without ' + safeguard, program, args: ['--expect', mutant[1]], suite: 'mutants',
    timeout: 300)
endforeach

threads = executable('threads', 'threads.c', dependencies: internal_dep)
test('simulation with threads', threads, suite: 'unit', timeout: 300)
