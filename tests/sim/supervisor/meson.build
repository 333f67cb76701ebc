starter = executable('starter', 'starter.c', dependencies: dependency('libseccomp'))

test(
  'supervisor-raw',
  madlab,
  args: [
    'run',
    '-n',
    'ndr1',
    '--',
    executable('raw_test', 'raw_test.c', dependencies: [codec_dep, cmocka_dep]),
  ],
  env: test_env,
  suite: 'sim',
)

foreach name : ['environment', 'static']
  test(
    'supervisor-' + name,
    files(name + '.sh'),
    depends: [madlab, starter],
    suite: 'sim',
    kwargs: script_test,
  )
endforeach
