dissect_sources += files(
  'encoder.c',
  'fields.c',
  'input.c',
  'layers.c',
  'mad.c',
)
