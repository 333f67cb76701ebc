builtin_fabric = custom_target(
  output: 'builtin.inc',
  input: 'builtin.yaml',
  command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
  capture: true,
)

topology = static_library(
  'topology',
  'dump/build.c',
  'dump/dump.c',
  'dump/list.c',
  'dump/net.c',
  'file/file.c',
  'file/links.c',
  'file/nodes.c',
  'file/range.c',
  'file/settings.c',
  'generate/dragonfly.c',
  'generate/fat_tree.c',
  'generate/generate.c',
  'generate/plan.c',
  'generate/torus.c',
  'index.c',
  'load.c',
  'loader.c',
  'show/dot.c',
  'show/json.c',
  'show/settings.c',
  'show/show.c',
  'show/table.c',
  'show/yaml.c',
  builtin_fabric,
  dependencies: sim_dep,
)
topology_dep = declare_dependency(link_with: topology, dependencies: sim_dep)
madlab_deps += topology_dep
