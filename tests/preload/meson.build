descriptors = executable(
  'descriptors',
  'descriptors.c',
  dependencies: [codec_dep, cmocka_dep, dependency('libibumad'), dependency('threads')],
)
test(
  'preload-descriptors',
  madlab,
  args: ['run', '--', descriptors],
  env: test_env,
  suite: 'preload',
  timeout: 300,
)

foreach name : ['device', 'isolation', 'programs', 'record', 'run']
  test(
    'preload-' + name,
    files(name + '.sh'),
    depends: madlab,
    suite: 'preload',
    kwargs: script_test,
  )
endforeach
