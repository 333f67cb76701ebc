schemagen_sources = files('header.c', 'lua.c', 'main.c', 'reference.c', 'tables.c')
schemagen = executable('schemagen', schemagen_sources, dependencies: loader_dep)

# The part of the Wireshark plugin that is not generated.
lua_plugin = files('plugin.lua')
