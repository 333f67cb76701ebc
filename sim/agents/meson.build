agent_sources = files(
  '../fabric/counters.c',
  'cc.c',
  'manager.c',
  'pma.c',
  'sa.c',
  'sa_group.c',
  'sa_match.c',
  'sa_path.c',
  'sa_records.c',
  'service.c',
  'vendor.c',
)
