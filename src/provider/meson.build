sources += files('batch.c', 'builtin.c', 'host_credentials.c', 'page.c', 'provider.c', 'zones.c')
sources += files('memory.c', 'memory_store.c')
if features['zonefile']
  subdir('zonefile')
endif
sources += files('backends.c', 'groups.c')
