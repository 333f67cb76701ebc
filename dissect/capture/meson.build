dissect_sources += files(
  'decompress.c',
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
