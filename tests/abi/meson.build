headers = meson.project_source_root() / 'include'
test('headers-c11', files('headers.sh'), suite: 'abi', timeout: 120,
  args: [headers, cc.cmd_array(), '-xc', '-std=c11'])
test('headers-c++17', files('headers.sh'), suite: 'abi', timeout: 120,
  args: [headers, 'c++', '-xc++', '-std=c++17'])
test('old-vtable', executable('old_vtable', 'old_vtable.c', dependencies: clouddns_dep),
  suite: 'abi')

if get_option('default_library') != 'static'
  shared = get_option('default_library') == 'both' ? libclouddns.get_shared_lib() : libclouddns
  test('exports', files('exports.sh'), args: [shared, public_headers], suite: 'abi')
  compare = [files('compare.py'), shared, headers, meson.current_source_dir() / 'baseline.abi',
             meson.project_version()]
  test('baseline', python, args: compare, suite: 'abi', timeout: 120)
  run_target('abi-baseline', command: [python, compare, '--refresh'])
endif
