core_sources += files(
  'bearing.c',
  'cache.c',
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
