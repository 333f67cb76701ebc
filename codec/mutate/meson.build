mutate = static_library(
  'mutate',
  'edit.c',
  'mutate.c',
  'odd.c',
  'seed.c',
  'site.c',
  dependencies: codec_dep,
)
codec_dep = declare_dependency(link_with: mutate, dependencies: codec_dep)
