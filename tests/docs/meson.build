foreach script : ['links', 'manual', 'pages', 'runner']
  test(
    'docs-' + script,
    find_program(script + '.sh'),
    protocol: 'tap',
    env: test_env,
    suite: 'docs',
    timeout: 600,
  )
endforeach
