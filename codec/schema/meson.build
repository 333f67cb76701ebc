# All that needs no generated table, and so can serve the generators.
schema = static_library(
  'schema',
  'decimal.c',
  'describe.c',
  'pack.c',
  'schema.c',
  'set.c',
  'value.c',
  dependencies: base_dep,
)
schema_dep = declare_dependency(link_with: schema, dependencies: base_dep)
