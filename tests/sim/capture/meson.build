foreach name : ['files', 'writer']
  test(
    'capture-' + name,
    files(name + '.sh'),
    depends: madlab,
    suite: 'sim',
    kwargs: script_test,
  )
endforeach
