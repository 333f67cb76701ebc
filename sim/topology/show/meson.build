topology_sources += files('counters.c', 'devices.c', 'dot.c', 'json.c', 'routes.c', 'settings.c', 'show.c', 'table.c', 'yaml.c')
