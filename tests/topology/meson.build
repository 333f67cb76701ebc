foreach name : ['file', 'dump', 'generate', 'show', 'limits', 'speeds', 'query', 'twin']
  test(
    'topology-' + name,
    files(name + '.sh'),
    depends: madlab,
    suite: 'topology',
    kwargs: script_test,
  )
endforeach
