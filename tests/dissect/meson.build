dissect_helpers = [
  executable('bulk-mads', 'bulk_mads.c', dependencies: codec_dep),
  executable('planted-keys', 'planted_keys.c', dependencies: codec_dep),
  executable('random-mads', 'random_mads.c', dependencies: [codec_dep, cmocka_dep]),
  executable('sweep', 'sweep.c', dependencies: [dissect_dep, cmocka_dep]),
]

foreach name : [
  'check',
  'check-faults',
  'check-healthy',
  'decimal',
  'encode',
  'examples',
  'filter',
  'formats',
  'keys',
  'output',
  'report',
  'scale',
  'state',
  'stats',
  'sweep',
  'timeline',
  'tshark',
]
  test(
    'dissect-' + name,
    files(name + '.sh'),
    depends: [madlab, dissect_helpers],
    suite: 'dissect',
    kwargs: script_test,
  )
endforeach

test(
  'dissect-text',
  executable('test-text', 'text.c', dependencies: [dissect_dep, cmocka_dep]),
  suite: 'dissect',
)

subdir('input')
