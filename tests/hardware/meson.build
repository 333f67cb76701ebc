umad_dep = dependency('libibumad')
redirector = executable('redirector', 'redirector.c', dependencies: umad_dep)
strict_host = shared_module(
  'strict-host',
  'strict_host.c',
  dependencies: umad_dep,
  c_args: '-fvisibility=default',
  override_options: ['b_sanitize=none'],
)

test(
  'hardware',
  files('hardware.sh'),
  depends: [madlab, redirector, strict_host],
  suite: 'hardware',
  kwargs: script_test,
)
