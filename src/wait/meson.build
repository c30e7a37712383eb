sources += files('waiter.c')
if features['resolver']
  sources += files('dns_check.c', 'value_check.c')
endif
