topology_sources += files('dragonfly.c', 'fat_tree.c', 'generate.c', 'plan.c', 'torus.c')
