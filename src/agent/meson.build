core_sources += files(
  'agent.c',
  'approach.c',
  'drift.c',
  'host_routes.c',
  'order.c',
  'replan.c',
  'request.c',
  'routing.c',
  'state_machine.c',
  'watch.c',
)
