fuzz_server = static_library(
  'fuzz-server',
  'compose.c',
  'confine.c',
  'daemon.c',
  'kept.c',
  'lore.c',
  'operand.c',
  'replay.c',
  'search.c',
  'sender.c',
  'sequence.c',
  'server.c',
  'service.c',
  'session.c',
  'step.c',
  dependencies: common_dep,
)
madlab_deps += declare_dependency(link_with: fuzz_server)
