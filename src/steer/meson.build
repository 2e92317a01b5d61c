core_sources += files(
  'arrival.c',
  'course.c',
  'drive.c',
  'pursuit.c',
  'sense.c',
  'standalone.c',
)
