foreach name : ['compression', 'hex', 'kernel']
  test('input-' + name, files(name + '.sh'), depends: madlab, suite: 'input', kwargs: script_test)
endforeach
