core_sources += files(
  'builder.c',
  'repair.c',
  'scout.c',
  'signature.c',
)
