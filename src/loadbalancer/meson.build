sources += files(
  'balancers.c',
  'coverage.c',
  'coverage_render.c',
  'groups.c',
  'groups_diff.c',
  'groups_guard.c',
  'membership.c',
  'nodes.c',
  'parts.c',
  'render.c',
  'steps.c',
  'subnets.c',
)
