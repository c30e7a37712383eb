# The wheel: the library is linked into the extension module, which exports only its entry point.
py = import('python').find_installation()

native = custom_target('_native.c', input: 'native.cdef', output: '_native.c',
  command: [py, files('emit_native.py'), '@INPUT@', '@OUTPUT@'], depend_files: 'add_many.c')
options = {
  'dependencies': [internal_dep, py.dependency()],
  'c_args': '-Wno-missing-prototypes',
  'link_args': host_machine.system() == 'darwin' ? '-Wl,-exported_symbol,_PyInit__native'
                                                 : '-Wl,--exclude-libs,ALL',
  'subdir': 'clouddns',
  'install': true,
}
# An older meson, which only a build without isolation can have, builds for this one Python.
if meson.version().version_compare('>= 1.3')
  py.extension_module('_native', native, limited_api: '3.10', kwargs: options)
else
  py.extension_module('_native', native, kwargs: options)
endif

py.install_sources(
  'clouddns/__init__.py',
  'clouddns/_api.py',
  'clouddns/_async.py',
  'clouddns/_base.py',
  'clouddns/_bulk.py',
  'clouddns/_call.py',
  'clouddns/_callbacks.py',
  'clouddns/_convert.py',
  'clouddns/_enums.py',
  'clouddns/_errors.py',
  'clouddns/_native.pyi',
  'clouddns/_objects.py',
  'clouddns/_pickle.py',
  'clouddns/py.typed',
  pure: false,
  subdir: 'clouddns')
