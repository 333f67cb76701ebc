foreach name : ['compression', 'hex', 'kernel']
  test('input-' + name, files(name + '.sh'), depends: madlab, suite: 'dissect', kwargs: script_test)
endforeach
