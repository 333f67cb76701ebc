topology_sources += files('fields.c', 'link.c', 'plan_survey.c', 'report.c', 'routes.c', 'twin.c')
