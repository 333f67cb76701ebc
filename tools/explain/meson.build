explain = static_library('explain', 'find.c', 'print.c', dependencies: dissect_dep)
madlab_deps += declare_dependency(link_with: explain)
