base_sources = files(
  'def.c',
  'error.c',
  'memory.c',
  'spell.c',
  'trig.c',
  'vec.c',
)
core_sources += base_sources + files('bytes.c', 'slots.c', 'version.c')
