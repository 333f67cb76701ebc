foreach name : ['links', 'manual', 'names', 'pages', 'project', 'runner']
  test('docs-' + name, files(name + '.sh'), depends: madlab, suite: 'docs', kwargs: script_test)
endforeach
