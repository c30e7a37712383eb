if features['aws']
  sources += files('account.c', 'answer.c', 'chain.c', 'ec2.c', 'elb.c', 'elb_describe.c',
    'elb_steps.c', 'keys.c', 'metadata.c', 'profiles.c', 'query.c', 'refusals.c', 'route53.c',
    'route53_create.c', 'route53_read.c', 'route53_write.c', 'route53_zones.c', 'rrset.c',
    'setup.c', 'sigv4.c', 'sts.c')
endif
