topology_sources += files('fields.c', 'link.c', 'report.c', 'twin.c')
