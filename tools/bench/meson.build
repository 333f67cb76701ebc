executable('bench-fat-tree', 'fat_tree.c')
executable('bench-measure', 'measure.c', include_directories: root)
executable('bench-round-trip', 'round_trip.c', dependencies: [codec_dep, dependency('libibumad')])
executable('bench-tables', 'tables.c', dependencies: common_dep)
