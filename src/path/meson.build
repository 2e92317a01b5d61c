core_sources += files(
  'curve.c',
  'path.c',
  'plan.c',
  'serialize.c',
  'via.c',
  'waypoints.c',
)
