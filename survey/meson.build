survey_sources = files('collector.c', 'collector_tables.c', 'fact.c', 'find.c', 'forwarding.c', 'images.c', 'lanes.c', 'match.c', 'merge.c', 'place.c', 'resolve.c', 'survey.c')
subdir('routes')
subdir('diff')
subdir('text')

survey = static_library('survey', survey_sources, dependencies: [codec_dep, source_dep])
survey_dep = declare_dependency(link_with: survey, dependencies: [codec_dep, source_dep])

subdir('live')
