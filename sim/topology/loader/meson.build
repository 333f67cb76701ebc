topology_sources += files('loader.c')
