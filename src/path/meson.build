core_sources += files(
  'archive.c',
  'curve.c',
  'path.c',
  'plan.c',
  'via.c',
  'waypoints.c',
)
