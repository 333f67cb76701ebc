host = static_library(
  'host',
  'export.c',
  'host.c',
  'join.c',
  'layout.c',
  'layout_infiniband.c',
  'layout_net.c',
  'layout_pci.c',
  'netlink.c',
  'nldev.c',
  'resolve.c',
  'resources.c',
  'rtnetlink.c',
  'tree.c',
  dependencies: sim_dep,
)
host_dep = declare_dependency(link_with: host, dependencies: sim_dep)
madlab_deps += host_dep
