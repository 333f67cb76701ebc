test('released', files('released.sh'), depends: [madlab, clients], suite: 'released', kwargs: script_test)
