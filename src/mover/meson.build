core_sources += files(
  'afloat.c',
  'animation.c',
  'forces.c',
  'mover.c',
  'on_foot.c',
  'order.c',
  'predict.c',
  'room.c',
  'stall.c',
  'state.c',
  'travel.c',
  'volume.c',
)
