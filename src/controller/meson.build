sources += files(
  'controller.c',
  'metrics.c',
  'name_status.c',
  'problem_log.c',
)
