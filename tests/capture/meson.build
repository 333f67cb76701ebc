foreach name : ['files', 'writer']
  test(
    'capture-' + name,
    files(name + '.sh'),
    depends: madlab,
    suite: 'capture',
    kwargs: script_test,
  )
endforeach
