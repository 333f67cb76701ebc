builtin_fabric = custom_target(
  output: 'builtin.inc',
  input: 'builtin.yaml',
  command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
  capture: true,
)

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
