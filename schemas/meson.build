schema_files = files(
  'link.yaml',
  'packet.yaml',
  'mad.yaml',
  'sm.yaml',
  'pm.yaml',
  'sa.yaml',
  'cc.yaml',
  'cm.yaml',
  'devmgt.yaml',
  'bm.yaml',
  'snmp.yaml',
  'vendor.yaml',
)
