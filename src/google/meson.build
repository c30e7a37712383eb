if features['google']
  sources += files('answer.c', 'client.c', 'credentials.c', 'dns.c', 'dns_log.c', 'dns_read.c',
    'dns_write.c', 'dns_zones.c', 'exchange.c', 'gce.c', 'gce_describe.c', 'gce_lookup.c',
    'gce_operation.c', 'gce_services.c', 'gce_steps.c', 'identity.c', 'jwt.c', 'rrset_read.c',
    'rrset_write.c')
endif
