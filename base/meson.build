base = static_library('base', 'index.c', 'log.c', 'table.c', include_directories: root)
base_dep = declare_dependency(link_with: base, include_directories: root)
