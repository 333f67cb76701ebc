ask = executable('ask', 'ask.c', dependencies: [codec_dep, dependency('libibumad')])

foreach name : ['cc', 'pma', 'sa', 'schemas']
  test(
    'agents-' + name,
    files(name + '.sh'),
    depends: [madlab, ask],
    suite: 'sim',
    kwargs: script_test,
  )
endforeach

test(
  'agents-sma',
  executable('sma_test', 'sma_test.c', dependencies: [sim_dep, cmocka_dep]),
  suite: 'sim',
)

test(
  'agents-own-files',
  files('own-files.sh'),
  depends: madlab,
  suite: 'sim',
  kwargs: script_test,
)
