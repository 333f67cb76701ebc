dissect_sources += files('keys.c', 'words.c')
