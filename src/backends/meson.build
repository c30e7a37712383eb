sources += files('census.c', 'groups.c', 'groups_diff.c', 'nodes.c', 'parts.c', 'render.c', 'steps.c')
sources += files('balancers.c', 'coverage.c', 'coverage_render.c', 'subnets.c')
