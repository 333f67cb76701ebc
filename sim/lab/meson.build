lab = static_library(
  'lab',
  'capture_copies.c',
  'capture_file.c',
  'capture_writer.c',
  'child.c',
  'ctl.c',
  'ctl_fault.c',
  'ctl_reset.c',
  'ctl_script.c',
  'isolate.c',
  'lab.c',
  'opensm.c',
  'runtime.c',
  program_source,
  dependencies: [host_dep, topology_dep],
)
lab_dep = declare_dependency(link_with: lab, dependencies: [host_dep, topology_dep])
madlab_deps += lab_dep
