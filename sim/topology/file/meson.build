topology_sources += files(
  'file.c',
  'links.c',
  'nodes.c',
  'range.c',
  'routes.c',
  'settings.c',
  'signature.c',
)
