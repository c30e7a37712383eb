project('clouddns', 'c',
  version: '1.1.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized',
                    'default_library=both'])

cc = meson.get_compiler('c')
python = find_program('python3')
add_project_arguments('-D_GNU_SOURCE',
  cc.get_supported_arguments('-Wshadow', '-Wvla', '-Wformat=2', '-Wstrict-prototypes',
                             '-Wmissing-prototypes', '-Wno-missing-field-initializers'),
  language: 'c')

subdir('include')
subdir('src')

if get_option('wheel')
  subdir('bindings/python')
  summary(features, section: 'Features', bool_yn: true)
  subdir_done()
endif

# Apple's linker has no symbol versions. There, hidden visibility alone limits the exports.
symbol_versions = ['-Wl,--version-script=' + version_script.full_path()]
libclouddns = library('clouddns',
  objects: objects.extract_all_objects(recursive: false),
  include_directories: public_include,
  dependencies: libraries,
  link_args: host_machine.system() == 'darwin' ? [] : symbol_versions,
  link_depends: version_script,
  soversion: '1',
  install: true)
clouddns_dep = declare_dependency(link_with: libclouddns, include_directories: public_include)
meson.override_dependency('clouddns', clouddns_dep)
import('pkgconfig').generate(libclouddns,
  description: 'Keeps DNS records up to date for controllers')
subdir('bindings/cmake')

if not get_option('cli').disabled()
  subdir('src/cli')
  # Declared here, so that it is built as build/clouddns.
  command = executable('clouddns', cli_sources, dependencies: cli_dependencies, c_args: cli_args,
    include_directories: private_include, install: true)
endif

if not meson.is_subproject()
  subdir('doc')
endif
if not meson.is_subproject() and not get_option('tests').disabled()
  subdir('examples')
  subdir('tests')
endif

summary(features, section: 'Features', bool_yn: true)
