dissect_sources += files(
  'encoder.c',
  'fields.c',
  'input.c',
  'json.c',
  'layers.c',
  'mad.c',
)
