dissect_sources += files(
  'columns.c',
  'details.c',
  'json.c',
  'keys.c',
  'printer.c',
  'summary.c',
  'tree.c',
)
