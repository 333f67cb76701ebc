dissect_sources += files(
  'event.c',
  'queue.c',
  'sweeps.c',
  'timeline.c',
)
