subdir('agents')
subdir('topology')
subdir('preload')
