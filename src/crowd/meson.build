core_sources += files(
  'avoid.c',
  'crowd.c',
  'fan.c',
  'fence.c',
  'goal.c',
  'grid.c',
  'leeway.c',
  'neighbours.c',
  'pair.c',
  'precedence.c',
  'separate.c',
  'traffic.c',
)
