dissect_sources += files(
  'dissector.c',
  'end.c',
  'name_map.c',
  'nodes.c',
  'port.c',
  'reassembly.c',
  'table.c',
  'transactions.c',
)
