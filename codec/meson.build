codec = static_library('codec', 'error.c', 'suggest.c', include_directories: root)
codec_dep = declare_dependency(link_with: codec, include_directories: root)
