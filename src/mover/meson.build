core_sources += files('mover.c', 'order.c', 'stall.c', 'travel.c')
