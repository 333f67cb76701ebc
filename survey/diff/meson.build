survey_sources += files(
  'cables.c',
  'diff.c',
  'nodes.c',
  'pair.c',
  'print.c',
  'routes.c',
)
