if features['aws']
  sources += files('account.c', 'answer.c', 'chain.c', 'keys.c', 'metadata.c', 'profiles.c',
    'refusals.c', 'route53.c', 'route53_create.c', 'route53_read.c', 'route53_write.c',
    'route53_zones.c', 'rrset.c', 'setup.c', 'sigv4.c', 'sts.c')
endif
