core_sources += files('field.c', 'frame.c', 'public_vec.c')
