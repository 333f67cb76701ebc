topology_sources += files('dot.c', 'json.c', 'settings.c', 'show.c', 'table.c', 'yaml.c')
