# The files for find_package(clouddns). They are filled in here, so that building needs no CMake.
library_folder = get_option('prefix') / get_option('libdir')
shared_name = host_machine.system() == 'darwin' ? 'libclouddns.1.dylib' : 'libclouddns.so.1'
values = {
  'VERSION': meson.project_version(),
  'MAJOR': meson.project_version().split('.')[0],
  'POINTER_SIZE': cc.sizeof('void *'),
  'LIBRARY_FOLDER': library_folder,
  'INCLUDE_FOLDER': get_option('prefix') / get_option('includedir'),
  'SHARED_NAME': shared_name,
}
foreach name : ['clouddns-config.cmake', 'clouddns-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: values,
    install_dir: get_option('libdir') / 'cmake' / 'clouddns')
endforeach
