# Apart from the rest, so that only a program that sends MADs links libibumad.
live_deps = [survey_dep, dependency('libibumad')]
live = static_library(
  'live',
  'local_port.c',
  'mad_port.c',
  'query_fields.c',
  'query_target.c',
  'walk.c',
  'walk_images.c',
  'walk_questions.c',
  'walk_silent.c',
  dependencies: live_deps,
)
madlab_deps += declare_dependency(link_with: live, dependencies: live_deps)
