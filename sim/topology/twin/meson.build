topology_sources += files('counters.c', 'fields.c', 'files.c', 'link.c', 'plan_survey.c', 'report.c', 'routes.c', 'twin.c')
