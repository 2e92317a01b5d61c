core_sources += files(
  'events.c',
  'mover_changes.c',
  'mover_facts.c',
  'mover_input.c',
  'mover_orders.c',
  'movers.c',
  'queue.c',
  'solids.c',
  'tick.c',
  'world.c',
)
