topology_sources += files(
  'file.c',
  'links.c',
  'nodes.c',
  'range.c',
  'settings.c',
  'signature.c',
)
