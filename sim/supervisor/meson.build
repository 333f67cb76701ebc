supervisor = executable(
  'madlab-supervisor',
  'caller.c',
  'calls.c',
  'filter.c',
  'listing.c',
  'main.c',
  'serve.c',
  'target.c',
  dependencies: [host_dep, dependency('libseccomp', version: '>=2.5')],
  install: true,
  install_dir: private_libdir,
)
