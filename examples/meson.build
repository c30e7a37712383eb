foreach name : ['daemon', 'own_provider', 'sync']
  executable(name, name + '.c', dependencies: [clouddns_dep, dependency('threads')])
endforeach
