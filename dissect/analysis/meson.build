dissect_sources += files(
  'copies.c',
  'dissector.c',
  'end.c',
  'name_map.c',
  'nodes.c',
  'port.c',
  'reassembly.c',
  'table.c',
  'transactions.c',
)
