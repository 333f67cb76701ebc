schemagen_sources = files('header.c', 'main.c', 'reference.c', 'tables.c')
schemagen = executable('schemagen', schemagen_sources, dependencies: [loader_dep, plugin_dep])
