ask = executable('ask', 'ask.c', dependencies: [codec_dep, dependency('libibumad')])

foreach name : ['cc', 'pma', 'sa']
  test(
    name,
    find_program(name + '.sh'),
    depends: [ask, madlab],
    env: test_env,
    protocol: 'tap',
    suite: 'agents',
    timeout: 180,
  )
endforeach
