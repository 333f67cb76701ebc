test(
  'link',
  executable('link_test', 'link_test.c', dependencies: [sim_dep, cmocka_dep]),
  suite: 'sim',
)

test(
  'umad',
  madlab,
  args: [
    'run',
    '-f',
    files('fabric.yaml'),
    '--',
    executable('umad_test', 'umad_test.c', dependencies: [codec_dep, cmocka_dep]),
  ],
  suite: 'sim',
)

executable(
  'stress',
  'stress.c',
  dependencies: [codec_dep, dependency('libibumad'), dependency('threads')],
)

foreach name : ['sma', 'ctl', 'opensm', 'stress']
  test(name, find_program(name + '.sh'), protocol: 'tap', env: test_env, suite: 'sim', timeout: 600)
endforeach
