dissect_sources += files('keys.c', 'members.c', 'words.c')
