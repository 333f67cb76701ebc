descriptors = executable(
  'descriptors',
  'descriptors.c',
  dependencies: [codec_dep, cmocka_dep, dependency('libibumad'), dependency('threads')],
)
test(
  'descriptors',
  madlab,
  args: ['run', '--', descriptors],
  depends: preload,
  env: test_env,
  suite: 'preload',
  timeout: 300,
)

foreach name : ['device', 'isolation', 'programs', 'record', 'run']
  test(
    name,
    find_program(name + '.sh'),
    depends: [madlab, preload, recorder],
    env: test_env,
    protocol: 'tap',
    suite: 'preload',
    timeout: 300,
  )
endforeach
