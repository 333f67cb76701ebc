dissect_sources += files(
  'fields.c',
  'keys.c',
  'members.c',
  'words.c',
)
