builtin_fabric = custom_target(
  output: 'builtin.inc',
  input: 'builtin.yaml',
  command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
  capture: true,
)

topology = static_library(
  'topology',
  'file/file.c',
  'file/links.c',
  'file/nodes.c',
  'file/range.c',
  'file/settings.c',
  'file/signature.c',
  'generate/dragonfly.c',
  'generate/fat_tree.c',
  'generate/generate.c',
  'generate/plan.c',
  'generate/torus.c',
  'load.c',
  'loader.c',
  'show/dot.c',
  'show/json.c',
  'show/settings.c',
  'show/show.c',
  'show/table.c',
  'show/yaml.c',
  'twin/fields.c',
  'twin/link.c',
  'twin/report.c',
  'twin/twin.c',
  builtin_fabric,
  dependencies: [sim_dep, survey_dep],
)
topology_dep = declare_dependency(link_with: topology, dependencies: [sim_dep, survey_dep])
madlab_deps += topology_dep
