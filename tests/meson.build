cmocka_dep = dependency('cmocka')

test_env = environment()
test_env.prepend('PATH', meson.project_build_root())
test_env.append('PATH', '/usr/sbin')
test_env.set('BUILD_DIR', meson.project_build_root())
test_env.set('SOURCE_DIR', meson.project_source_root())

script_test = {'protocol': 'tap', 'env': test_env, 'timeout': 600}

subdir('base')
subdir('codec')
subdir('schemas')
subdir('survey')
subdir('dissect')
subdir('sim')
subdir('tools')
subdir('fuzz')
subdir('released')
subdir('docs')
