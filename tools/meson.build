subdir('bench')
subdir('fuzz')
subdir('madlab')
