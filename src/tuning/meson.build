core_sources += files('settings.c', 'tuning.c')
