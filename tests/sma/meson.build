test(
  'sma-rules',
  executable('sma_test', 'sma_test.c', dependencies: [sim_dep, cmocka_dep]),
  suite: 'sim',
)

test(
  'sma-own-files',
  files('own-files.sh'),
  depends: madlab,
  suite: 'sim',
  kwargs: script_test,
)
