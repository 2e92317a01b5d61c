core_sources += files(
  'corners.c',
  'ends.c',
  'lay.c',
  'route.c',
  'search.c',
  'straighten.c',
)
