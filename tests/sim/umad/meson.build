foreach name : ['queue', 'rmpp']
  test(
    'umad-' + name,
    madlab,
    args: [
      'run',
      '-f',
      files('../fabric.yaml'),
      '--',
      executable('umad_' + name + '_test', name + '_test.c', dependencies: [codec_dep, cmocka_dep]),
    ],
    suite: 'sim',
    timeout: 180,
  )
endforeach
