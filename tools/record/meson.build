recorder = shared_library(
  'madlab-record',
  'calls.c',
  'observer.c',
  'output.c',
  'port.c',
  c_args: intercept_args,
  link_args: intercept_link_args,
  dependencies: codec_dep,
  install: true,
  install_dir: private_libdir,
)
