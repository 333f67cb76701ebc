dissect_sources += files(
  'erf.c',
  'hexdump.c',
  'links.c',
  'packet.c',
  'pcap.c',
  'pcapng.c',
  'read_ahead.c',
  'reader.c',
  'source.c',
  'writer.c',
)
