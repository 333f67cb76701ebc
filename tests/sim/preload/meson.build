preload_programs = []
foreach name : ['descriptors', 'signals']
  program = executable(
    name,
    name + '.c',
    'port.c',
    dependencies: [codec_dep, cmocka_dep, dependency('libibumad'), dependency('threads')],
  )
  preload_programs += program
  test(
    'preload-' + name,
    madlab,
    args: ['run', '--', program],
    env: test_env,
    suite: 'sim',
    timeout: 300,
  )
endforeach

foreach name : ['device', 'isolation', 'programs', 'record', 'run']
  test(
    'preload-' + name,
    files(name + '.sh'),
    depends: [madlab, preload_programs],
    suite: 'sim',
    kwargs: script_test,
  )
endforeach

subdir('contract')
