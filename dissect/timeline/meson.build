dissect_sources += files('link_watch.c')
