sources += files('waiter.c')
if features['resolver']
  sources += files('waiter_round.c')
endif
