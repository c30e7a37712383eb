needs = {
  'zonefile': ['ldns'],
  'rfc2136': ['ldns'],
  'webhook': ['libcurl'],
  'aws': ['libcurl', 'expat'],
  'google': ['libcurl'],
  'files': ['yaml-0.1'],
  'kubernetes': ['libcurl', 'yaml-0.1'],
  'resolver': ['ldns'],
  'encrypted_markers': ['zlib'],
}
lowest_versions = {'libcurl': '>= 7.81'}
libraries = [dependency('jansson'), dependency('libcrypto', version: '>= 3'),
             dependency('libidn2'), dependency('threads'), dependency('iconv')]
features = {}
config = configuration_data()
config.set_quoted('CDNS_VERSION', meson.project_version())
foreach feature, names : needs
  found = []
  foreach name : names
    library = dependency(name, version: lowest_versions.get(name, []),
                         required: get_option(feature))
    found += library.found() ? [library] : []
  endforeach
  enabled = found.length() == names.length()
  libraries += enabled ? found : []
  features += {feature: enabled}
  config.set10('CDNS_WITH_' + feature.to_upper(), enabled)
endforeach
configure_file(output: 'config.h', configuration: config)

sources = []
foreach part : ['base', 'model', 'cache', 'ownership', 'safety', 'plan', 'loadbalancer', 'net',
                'provider', 'source', 'wait', 'sync', 'controller', 'output']
  subdir(part)
endforeach

# Compiled once, for the shared and the static library and for the tests.
private_include = include_directories('.')
objects = static_library('clouddns-objects', sources,
  include_directories: [public_include, private_include],
  dependencies: libraries,
  gnu_symbol_visibility: 'hidden',
  pic: true)
internal_dep = declare_dependency(link_with: objects, dependencies: libraries,
  include_directories: [public_include, private_include])

version_script = custom_target('clouddns.map', input: public_headers, output: 'clouddns.map',
  command: [python, files('version_script.py'), '@INPUT@'], capture: true)
