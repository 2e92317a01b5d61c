core_sources += files('saved.c', 'tagged.c')
