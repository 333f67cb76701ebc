survey_sources += files(
  'dump.c',
  'lines.c',
  'links.c',
  'list.c',
  'net.c',
  'pattern.c',
  'read.c',
)
