dissect_sources += files(
  'check.c',
  'counters.c',
  'findings.c',
  'managers.c',
  'ports.c',
)
