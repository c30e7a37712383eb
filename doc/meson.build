install_subdir('.', install_dir: get_option('datadir') / 'doc' / 'clouddns',
  strip_directory: true, exclude_files: ['meson.build', 'Doxyfile'])

# The command writes these from its own tables, so a cross build that cannot run it has none.
if not get_option('cli').disabled() and meson.can_run_host_binaries()
  foreach file, made : {
    'clouddns.1': [['--man'], get_option('mandir') / 'man1'],
    'clouddns': [['completion', 'bash'], get_option('datadir') / 'bash-completion' / 'completions'],
    '_clouddns': [['completion', 'zsh'], get_option('datadir') / 'zsh' / 'site-functions'],
  }
    custom_target(file + '-file', output: file, command: [command, made[0]], capture: true,
      install: true, install_dir: made[1])
  endforeach
endif

doxygen = find_program('doxygen', required: false)
if doxygen.found()
  alias_target('reference', custom_target('html', input: 'Doxyfile', output: 'html',
    command: [doxygen, '@INPUT@'], depend_files: public_headers,
    env: {'SOURCE': meson.project_source_root(), 'OUTPUT': meson.current_build_dir(),
          'VERSION': meson.project_version()}))
endif
