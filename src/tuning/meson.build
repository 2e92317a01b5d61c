core_sources += files('archive.c', 'camera_settings.c', 'settings.c', 'tuning.c')
