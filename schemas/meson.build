schema_files = files(
  'link.yaml',
  'packet.yaml',
  'mad.yaml',
  'sm.yaml',
  'pm.yaml',
)
