test(
  'sim-link',
  executable('link_test', 'link_test.c', dependencies: [sim_dep, cmocka_dep]),
  suite: 'sim',
)

test(
  'sim-umad',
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

stress = executable(
  'stress',
  'stress.c',
  dependencies: [codec_dep, dependency('libibumad'), dependency('threads')],
)

foreach name : ['sma', 'ctl', 'opensm', 'stress']
  test(
    'sim-' + name,
    files(name + '.sh'),
    depends: [madlab, stress],
    suite: 'sim',
    kwargs: script_test,
  )
endforeach
