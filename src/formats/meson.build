text_sources = files('text.c')
core_sources += files('number.c', 'obj.c', 'triangulate.c')
