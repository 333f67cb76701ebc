ask = executable('ask', 'ask.c', dependencies: [codec_dep, dependency('libibumad')])

foreach name : ['cc', 'pma', 'sa']
  test(
    'agents-' + name,
    files(name + '.sh'),
    depends: [madlab, ask],
    suite: 'agents',
    kwargs: script_test,
  )
endforeach
