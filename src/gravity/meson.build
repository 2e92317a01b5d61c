core_sources += files('field.c', 'frame.c')
