# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause

dissect_helpers = [
  executable('random-mads', 'random_mads.c', dependencies: [codec_dep, cmocka_dep]),
  executable('sweep', 'sweep.c', dependencies: [dissect_dep, cmocka_dep]),
]

foreach name : [
  'check',
  'encode',
  'examples',
  'filter',
  'formats',
  'output',
  'state',
  'stats',
  'sweep',
  'tshark',
]
  test(
    'dissect-' + name,
    find_program(name + '.sh'),
    protocol: 'tap',
    env: test_env,
    depends: [madlab, dissect_helpers],
    suite: 'dissect',
    timeout: 600,
  )
endforeach
