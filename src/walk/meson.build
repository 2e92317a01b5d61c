core_sources += files(
  'fall.c',
  'footing.c',
  'open.c',
  'overlap.c',
  'planes.c',
  'rotate.c',
  'seams.c',
  'slide.c',
  'stride.c',
  'walker.c',
)
