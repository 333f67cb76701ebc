common = static_library(
  'common',
  'fabric_source.c',
  'message.c',
  'overwrite.c',
  'source.c',
  'sources.c',
  dependencies: [dissect_dep, lab_dep],
)
common_dep = declare_dependency(link_with: common, dependencies: [dissect_dep, lab_dep])
madlab_deps += common_dep
