sources += files(
  'controller.c',
  'host_calls.c',
  'host_object.c',
  'metrics.c',
  'name_status.c',
  'object_result.c',
  'object_store.c',
  'object_tracker.c',
  'plan_index.c',
  'problem_log.c',
  'result_queue.c',
)
