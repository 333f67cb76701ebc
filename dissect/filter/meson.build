# Each line that is no comment becomes a string of C.
tshark_names = custom_target(
  output: 'tshark_names.inc',
  input: meson.project_source_root() / 'schemas/tshark.names',
  command: ['sed', '-n', 's/^[^#].*/"&",/p', '@INPUT@'],
  capture: true,
)

dissect_sources += files(
  'blank.c',
  'column.c',
  'column_visit.c',
  'date.c',
  'frame.c',
  'lexer.c',
  'match.c',
  'operand.c',
  'parse.c',
  'tshark_names.c',
)
dissect_sources += tshark_names
