foreach name : ['sync', 'own_provider']
  executable(name, name + '.c', dependencies: clouddns_dep)
endforeach
