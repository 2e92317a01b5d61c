core_sources += files(
  'agent.c',
  'approach.c',
  'attempt.c',
  'drift.c',
  'ending.c',
  'host_routes.c',
  'order.c',
  'replan.c',
  'request.c',
  'routing.c',
  'state_machine.c',
  'watch.c',
)
