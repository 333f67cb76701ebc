explain = static_library('explain', 'find.c', 'print.c', dependencies: codec_dep)
madlab_deps += declare_dependency(link_with: explain)
