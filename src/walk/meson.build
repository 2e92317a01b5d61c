core_sources += files(
  'fall.c',
  'footing.c',
  'planes.c',
  'rotate.c',
  'slide.c',
  'stride.c',
  'walker.c',
)
