foreach name : ['programs', 'pyverbs']
  test('verbs-' + name, files(name + '.sh'), depends: madlab, suite: 'sim', kwargs: script_test)
endforeach

test(
  'verbs-transfers',
  madlab,
  args: [
    'run',
    '-f',
    files('lab.yaml'),
    '-n',
    'small',
    '--',
    executable(
      'transfer_test',
      'transfer_test.c',
      dependencies: [dependency('libibverbs'), dependency('libmlx5'), cmocka_dep],
    ),
    madlab,
  ],
  env: test_env,
  suite: 'sim',
  timeout: 120,
)
