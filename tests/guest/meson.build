host_parts = static_library('host-parts', 'allocations.c', 'cycle.c', 'disk.c', 'host.c', 'race.c', 'recovery.c',
  'faults.c', 'objects.c', dependencies: internal_dep)
host_wraps = [wrap_allocations,
  '-Wl,--wrap=read,--wrap=write,--wrap=fsync,--wrap=fchmod,--wrap=flock,--wrap=rename,--wrap=close']
executable('host', link_whole: host_parts, dependencies: internal_dep, link_args: host_wraps)

# The same, but each piece of an arena is an allocation that can fail.
executable('host-small-blocks', '../../src/base/arena.c', c_args: '-DCDNS_LARGEST_BLOCK=0',
  link_whole: host_parts, dependencies: internal_dep, link_args: host_wraps)
