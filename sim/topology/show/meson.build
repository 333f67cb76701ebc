topology_sources += files('dot.c', 'json.c', 'routes.c', 'settings.c', 'show.c', 'table.c', 'yaml.c')
