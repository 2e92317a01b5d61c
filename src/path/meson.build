core_sources += files(
  'curve.c',
  'path.c',
  'plan.c',
  'via.c',
  'waypoints.c',
)
