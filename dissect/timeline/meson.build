dissect_sources += files(
  'event.c',
  'link_watch.c',
  'queue.c',
  'sweeps.c',
  'timeline.c',
)
