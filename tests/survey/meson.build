test(
  'survey-facts',
  executable('test-facts', 'facts.c', dependencies: [survey_dep, cmocka_dep]),
  suite: 'survey',
)

test(
  'survey-collector',
  executable('test-collector', 'collector.c', dependencies: [survey_dep, cmocka_dep]),
  suite: 'survey',
)

subdir('routes')

subdir('text')
