text_sources = files('text.c')
core_sources += text_sources + files('number.c', 'obj.c', 'triangulate.c')
