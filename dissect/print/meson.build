dissect_sources += files(
  'columns.c',
  'details.c',
  'hex.c',
  'json.c',
  'memo.c',
  'printer.c',
  'summary.c',
  'times.c',
  'tree.c',
)
