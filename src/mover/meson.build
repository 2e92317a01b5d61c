core_sources += files(
  'crowd.c',
  'mover.c',
  'parts.c',
  'predict.c',
  'prefetch.c',
)
