core_sources += files('avoid.c', 'crowd.c', 'fan.c', 'leeway.c', 'pair.c', 'separate.c')
