# libc's headers would rename or wrap the very functions that these libraries define, and they
# promise that no argument is NULL, which programs do not always keep.
intercept_args = ['-U_FILE_OFFSET_BITS', '-U_FORTIFY_SOURCE', '-fno-delete-null-pointer-checks']
intercept_args += cc.get_supported_arguments('-Wno-nonnull-compare', '-Wno-pointer-bool-conversion')
if get_option('b_sanitize').contains('address')
  # The frames that pthread_cancel() skips would stay poisoned.
  intercept_args += cc.get_supported_arguments('--param=asan-stack=0')
endif
intercept_link_args = ['-Wl,-Bsymbolic-functions', hide_deflate]

program_source = files('program.c')

preload = shared_library(
  'madlab-preload',
  'attach.c',
  'attribute.c',
  'attribute_write.c',
  'carry.c',
  'device.c',
  'directory.c',
  'duplicate.c',
  'epoll.c',
  'exec.c',
  'inherit.c',
  'io.c',
  'lookup.c',
  'open.c',
  'path.c',
  program_source,
  'quick.c',
  'select.c',
  'signal_compat.c',
  'signals.c',
  'socket.c',
  'spawn.c',
  'status.c',
  'syslog.c',
  'verbs_provider.c',
  'wait.c',
  c_args: intercept_args,
  link_args: intercept_link_args,
  dependencies: verbs_dep,
  install: true,
  install_dir: private_libdir,
)

# An instrumented library needs its sanitizer's runtime loaded before libc, whatever the program.
sanitizer_runtime = ''
foreach sanitizer, library : {'address': 'libasan.so', 'thread': 'libtsan.so'}
  if get_option('b_sanitize').contains(sanitizer) and cc.get_id() == 'gcc'
    sanitizer_runtime = run_command(
      cc.cmd_array(),
      '-print-file-name=' + library,
      check: true,
    ).stdout().strip()
  endif
endforeach

preload_config = configuration_data()
preload_config.set_quoted('SANITIZER_RUNTIME', sanitizer_runtime)
preload_config.set_quoted(
  'LIBRARIES_FROM_BINDIR',
  run_command(
    'realpath',
    '--canonicalize-missing',
    '--no-symlinks',
    '--relative-to=' + get_option('prefix') / get_option('bindir'),
    get_option('prefix') / private_libdir,
    check: true,
  ).stdout().strip(),
)
configure_file(output: 'places.h', configuration: preload_config)
