check = dependency('check', required: get_option('tests'))
if check.found()
  subdir('unit')
endif
subdir('conformance')
