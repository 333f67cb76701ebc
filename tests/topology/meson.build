foreach name : ['file', 'dump', 'generate', 'show', 'limits', 'speeds', 'query', 'twin']
  test(
    name,
    find_program(name + '.sh'),
    protocol: 'tap',
    env: test_env,
    suite: 'topology',
    timeout: 600,
  )
endforeach
