base_sources = files(
  'bytes.c',
  'def.c',
  'error.c',
  'materials.c',
  'memory.c',
  'record.c',
  'spell.c',
  'trig.c',
  'value.c',
  'vec.c',
)
core_sources += files('pool.c', 'slots.c', 'sort.c', 'version.c')
