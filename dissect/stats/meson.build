dissect_sources += files(
  'latency.c',
  'report.c',
  'stats.c',
)
