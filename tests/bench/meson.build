programs = []
foreach name : ['planner', 'one_source', 'adding']
  programs += executable(name, name + '.c', 'measure.c', dependencies: internal_dep)
endforeach
if not get_option('cli').disabled()
  benchmark('peers', find_program('run.sh'),
    env: {'CLOUDDNS_BUILD': meson.project_build_root()},
    depends: programs + [command, stepper, callers],
    timeout: 0)
endif
