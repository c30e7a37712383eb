sources += files('batch.c', 'builtin.c', 'host_credentials.c', 'page.c', 'provider.c', 'zones.c')
