foreach unit : ['quantity', 'text']
  test(
    'base-' + unit,
    executable('test-base-' + unit, unit + '.c', dependencies: [base_dep, cmocka_dep]),
    suite: 'base',
  )
endforeach
