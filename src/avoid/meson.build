core_sources += files(
  'avoid.c',
  'crowd.c',
  'fan.c',
  'free_distance.c',
  'goal.c',
  'grid.c',
  'neighbours.c',
  'pair.c',
  'precedence.c',
  'separate.c',
  'separation_plane.c',
  'traffic.c',
)
