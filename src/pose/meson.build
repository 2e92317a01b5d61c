core_sources += files(
  'pose.c',
)
