core_sources += files(
  'contact.c',
  'field.c',
  'mesh.c',
  'nearby.c',
  'ray.c',
  'scenery.c',
  'shape.c',
  'solid.c',
  'store.c',
  'tree.c',
)
