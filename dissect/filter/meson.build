dissect_sources += files(
  'column.c',
  'frame.c',
  'lexer.c',
  'match.c',
  'parse.c',
)
