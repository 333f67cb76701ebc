loader_sources = files(
  'check.c',
  'class.c',
  'enum.c',
  'keys.c',
  'layout.c',
  'load.c',
  'rules.c',
  'service.c',
)
loader = static_library('loader', loader_sources, dependencies: schema_dep)
loader_dep = declare_dependency(link_with: loader, dependencies: schema_dep)
