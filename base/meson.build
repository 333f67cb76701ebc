base = static_library(
  'base',
  'arena.c',
  'error.c',
  'escape.c',
  'index.c',
  'log.c',
  'memory.c',
  'output.c',
  'progress.c',
  'quantity.c',
  'suggest.c',
  'table.c',
  'text.c',
  'yaml_parse.c',
  'yaml_tree.c',
  include_directories: root,
  dependencies: dependency('yaml-0.1'),
)
base_dep = declare_dependency(link_with: base, include_directories: root)

# Apart from the rest, so that only a program that reads users' files links the decompressors.
source_deps = [
  base_dep,
  cc.find_library('bz2', has_headers: 'bzlib.h'),
  dependency('liblz4'),
  dependency('liblzma'),
  dependency('libzstd'),
  dependency('zlib'),
]
source = static_library('source', 'decompress.c', 'source.c', dependencies: source_deps)
source_dep = declare_dependency(link_with: source, dependencies: source_deps)
