# Each name stands for fuzz_NAME.c and seeds/NAME/. run.sh builds them with libFuzzer.
fuzz_targets = ['values', 'templates', 'markers', 'zone_file', 'input_file', 'credentials',
                'aws_answers', 'google_answers', 'cluster_answers', 'saved_plan', 'terraform',
                'tsig_key', 'dns_answers', 'webhook_answers']

with_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzz_support = static_library('fuzz-support', 'fuzz.c', 'script.c', '../../src/base/arena.c',
  with_libfuzzer ? [] : ['replay.c', '../guest/allocations.c'],
  c_args: '-DCDNS_LARGEST_BLOCK=0', dependencies: internal_dep)
foreach name : fuzz_targets
  program = executable('fuzz_' + name, 'fuzz_' + name + '.c',
    link_whole: fuzz_support, dependencies: internal_dep,
    link_args: ['-Wl,--wrap=clock_gettime,--wrap=nanosleep',
                with_libfuzzer ? '-fsanitize=fuzzer' : wrap_allocations])
  test('seeds of ' + name, program, args: meson.current_source_dir() / 'seeds' / name,
    suite: 'unit', timeout: 300)
endforeach
