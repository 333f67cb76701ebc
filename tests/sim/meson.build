test(
  'sim-link',
  executable('link_test', 'link_test.c', dependencies: [sim_dep, cmocka_dep]),
  suite: 'sim',
)

foreach name : ['lock', 'growth']
  test(
    'sim-' + name,
    executable(name + '_test', name + '_test.c', 'small_fabric.c', dependencies: [sim_dep, cmocka_dep]),
    suite: 'sim',
    timeout: 120,
  )
endforeach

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

hold_lock = executable('hold_lock', 'hold_lock.c', dependencies: sim_dep)

foreach name : ['neighbours', 'sma', 'ctl', 'opensm', 'stress', 'sysfs', 'netlink', 'hosts', 'reset', 'traffic', 'sweeps']
  test(
    'sim-' + name,
    files(name + '.sh'),
    depends: [madlab, hold_lock, stress],
    suite: 'sim',
    kwargs: script_test,
  )
endforeach

subdir('agents')
subdir('capture')
subdir('mpi')
subdir('preload')
subdir('supervisor')
subdir('topology')
subdir('umad')
subdir('verbs')
