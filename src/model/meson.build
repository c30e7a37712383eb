sources += files('capabilities.c', 'endpoint.c', 'endpoints.c', 'ledger.c', 'lookup.c', 'name.c',
  'packed.c', 'problem.c', 'rdata.c', 'record.c', 'records.c', 'traits.c', 'zone.c')
