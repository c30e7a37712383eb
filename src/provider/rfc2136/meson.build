sources += files(
  'client.c',
  'key.c',
  'message.c',
  'provider.c',
  'replica.c',
  'rr.c',
  'transfer.c',
  'tsig.c',
  'update.c',
  'wait.c',
)
