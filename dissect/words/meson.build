dissect_sources += files('words.c')
