contract_probe = executable(
  'probe',
  'agent.c',
  'file.c',
  'main.c',
  'matching.c',
  'message.c',
  'registration.c',
  'rmpp.c',
  'segments.c',
  'timeout.c',
  'write.c',
  dependencies: codec_dep,
)

test(
  'preload-contract',
  files('compare.sh'),
  depends: [madlab, contract_probe],
  suite: 'sim',
  kwargs: script_test,
)
