dissect_sources += files(
  'copies.c',
  'dissector.c',
  'frame_set.c',
  'known_ports.c',
  'link_watch.c',
  'look_ahead.c',
  'name_map.c',
  'nodes.c',
  'port.c',
  'reassembly.c',
  'transactions.c',
)
