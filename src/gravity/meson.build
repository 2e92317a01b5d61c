core_sources += files('frame.c')
