text_sources = files('text.c')
core_sources += text_sources
