core_sources += files(
  'clearance.c',
  'clusters.c',
  'copy.c',
  'image.c',
  'serialize.c',
  'surface.c',
  'trace.c',
)
subdir('build')
subdir('query')
