foreach name : ['file', 'dump', 'generate', 'show', 'limits', 'speeds', 'twin', 'routes', 'diff']
  test(
    'topology-' + name,
    files(name + '.sh'),
    depends: madlab,
    suite: 'sim',
    kwargs: script_test,
  )
endforeach
