core_sources += files(
  'archive.c',
  'corners.c',
  'ends.c',
  'image.c',
  'lay.c',
  'patches.c',
  'route.c',
  'scout.c',
  'search.c',
  'surface.c',
  'survey.c',
  'trace.c',
)
