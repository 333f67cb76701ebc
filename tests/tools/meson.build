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
  'tools-hardware',
  files('hardware.sh'),
  depends: [madlab, redirector, strict_host],
  suite: 'tools',
  kwargs: script_test,
)

test('tools-query', files('query.sh'), depends: madlab, suite: 'tools', kwargs: script_test)
