test(
  'fuzz-mutate',
  executable('mutate', 'mutate.c', 'faulty.c', dependencies: [codec_dep, cmocka_dep]),
  suite: 'fuzz',
)
test(
  'fuzz-pace',
  executable('pace', 'pace.c', link_with: fuzz_server, dependencies: [common_dep, cmocka_dep]),
  suite: 'fuzz',
)

clients = [
  executable(
    'faulty-client',
    'faulty_client.c',
    'faulty.c',
    dependencies: [codec_dep, dependency('libibumad')],
  ),
]
if not get_option('b_sanitize').contains('thread') and cc.has_link_argument('-fsanitize=address')
  clients += executable(
    'overrun-client',
    'overrun_client.c',
    c_args: '-fsanitize=address',
    link_args: '-fsanitize=address',
    dependencies: dependency('libibmad'),
  )
endif

# The scripts compile these with flags of their own. Here they get the project's warnings.
static_library(
  'fuzz-samples',
  'early_client.c',
  'magic_client.c',
  'magic_parser.c',
  'untidy_client.c',
  include_directories: root,
  dependencies: dependency('libibmad'),
)

foreach name : ['fuzz', 'forks', 'guided', 'kinds', 'engines']
  test(
    'fuzz-' + name,
    files(name + '.sh'),
    depends: [madlab, mutator, probe, hooks, clients],
    suite: 'fuzz',
    kwargs: script_test,
  )
endforeach

faulty_server = executable(
  'faulty-server',
  'faulty_server.c',
  c_args: ['-g', '-fsanitize-coverage=trace-pc,trace-cmp'],
  link_whole: hooks,
  link_args: [
    '-Wl,--wrap=memcmp,--wrap=strcmp,--wrap=strncmp',
    '-Wl,--wrap=strcasecmp,--wrap=strncasecmp,--wrap=strstr',
    '-Wl,--wrap=strcasestr,--wrap=memmem',
  ],
  override_options: ['b_sanitize=none', 'b_lto=false'],
  dependencies: [dependency('libibumad'), dependency('threads')],
)
# Shrinking a request's bytes gets one second, which is too little beside another campaign.
test(
  'fuzz-server',
  files('server.sh'),
  depends: [madlab, probe, faulty_server],
  suite: 'fuzz',
  is_parallel: false,
  kwargs: script_test,
)

subdir('targets')
