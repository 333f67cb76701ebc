survey_sources += files(
  'credit.c',
  'describe.c',
  'faults.c',
  'map.c',
  'minhop.c',
  'print_json.c',
  'print_text.c',
  'routes.c',
  'trace.c',
  'tree.c',
  'waits.c',
)
