world = static_library('simulation', 'checks.c', 'cloud.c', 'main.c', 'markers.c', 'outcome.c',
  'person.c', 'store.c', 'support.c', 'wishes.c',
  include_directories: public_include, dependencies: libraries)
pretend = ['-Wl,--wrap=clock_gettime,--wrap=nanosleep,--wrap=getentropy']
simulation = executable('simulation', link_whole: world, dependencies: internal_dep,
  link_args: pretend)
test('simulation', simulation, suite: 'unit', timeout: 300)

# The simulation must notice when a safeguard is taken out.
test('without compare-and-swap', simulation, args: ['--upsert', '--expect', 'a foreign'],
  suite: 'mutants', timeout: 300)
mutants = {
  'ownership': ['ownership/view.c', 'changed a foreign record'],
  'failed-source': ['safety/check.c', 'on doubt'],
}
foreach safeguard, mutant : mutants
  source = custom_target(input: ['mutate.py', '../../src' / mutant[0]],
    output: safeguard + '.c', command: [python, '@INPUT0@', safeguard, '@INPUT1@'], capture: true)
  program = executable('without-' + safeguard, source, link_whole: world,
    dependencies: internal_dep, link_args: pretend, build_by_default: false)
  test('without ' + safeguard, program, args: ['--expect', mutant[1]], suite: 'mutants',
    timeout: 300)
endforeach
