test(
  'routes-random',
  executable('test-routes', 'random.c', dependencies: [survey_dep, cmocka_dep]),
  suite: 'survey',
)

foreach name : ['faults', 'ibdmchk', 'lanes']
  test(
    'routes-' + name,
    files(name + '.sh'),
    depends: madlab,
    suite: 'survey',
    kwargs: script_test,
  )
endforeach
