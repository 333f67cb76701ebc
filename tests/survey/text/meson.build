print_survey = executable('print-survey', 'print_survey.c', dependencies: survey_dep)

foreach name : ['iblinkinfo', 'opensm', 'db_csv', 'tables', 'merge']
  test(
    'text-' + name,
    files(name + '.sh'),
    depends: [madlab, print_survey],
    suite: 'survey',
    kwargs: script_test,
  )
endforeach
