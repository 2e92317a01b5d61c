core_sources += files('camera_settings.c', 'settings.c', 'tuning.c')
