codec_units = ['bits', 'decimal', 'frame', 'link', 'loader', 'pack', 'properties', 'rmpp', 'set', 'value', 'yaml']
foreach unit : codec_units
  test(
    'codec-' + unit,
    executable('test-' + unit, unit + '.c', dependencies: [codec_dep, cmocka_dep]),
    env: test_env,
    suite: 'codec',
    timeout: 120,
  )
endforeach

test(
  'codec-public',
  executable('test-public', 'public.c', include_directories: root, dependencies: [libmadlab_dep, cmocka_dep]),
  env: test_env,
  suite: 'codec',
)

example = executable('example-portinfo', '../../examples/portinfo.c', dependencies: libmadlab_dep)
sample_capture = executable('sample-capture', 'sample_capture.c', dependencies: [codec_dep, cmocka_dep])

foreach name : ['explain', 'generated', 'library']
  test(
    'codec-' + name,
    files(name + '.sh'),
    depends: [madlab, example, sample_capture, attribute_reference],
    suite: 'codec',
    kwargs: script_test,
  )
endforeach
