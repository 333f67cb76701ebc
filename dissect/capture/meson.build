dissect_sources += files(
  'erf.c',
  'hex_row.c',
  'hex_text.c',
  'hexdump.c',
  'links.c',
  'packet.c',
  'pcap.c',
  'pcapng.c',
  'read_ahead.c',
  'reader.c',
  'writer.c',
)
