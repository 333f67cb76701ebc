# Each line becomes a string of C.
plugin_lines = custom_target(
  output: 'plugin.inc',
  input: 'plugin.lua',
  command: ['sed', '-f', files('quote.sed'), '@INPUT@'],
  capture: true,
)

plugin_dep = declare_dependency(
  link_with: static_library('plugin', 'plugin.c', plugin_lines, dependencies: loader_dep),
)
madlab_deps += plugin_dep
