builtin_fabric = custom_target(output: 'builtin.inc', input: 'builtin.yaml', kwargs: embed_bytes)

topology_sources = files('load.c')
subdir('file')
subdir('generate')
subdir('loader')
subdir('show')
subdir('twin')

topology = static_library(
  'topology',
  topology_sources,
  builtin_fabric,
  dependencies: [sim_dep, survey_dep],
)
topology_dep = declare_dependency(link_with: topology, dependencies: [sim_dep, survey_dep])
madlab_deps += topology_dep
