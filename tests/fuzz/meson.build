test(
  'mutate',
  executable('mutate', 'mutate.c', 'faulty.c', dependencies: [codec_dep, cmocka_dep]),
  suite: 'fuzz',
)

executable(
  'faulty-client',
  'faulty_client.c',
  'faulty.c',
  dependencies: [codec_dep, dependency('libibumad')],
)
