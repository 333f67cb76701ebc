# Every build compiles the targets, so that none falls behind. tools/fuzz/run-targets links them.
support = [files('target.c'), get_option('fuzzers') ? command_sources : []]
sample = meson.current_source_dir() / '../seeds/capture/tools.pcap'
support_dep = declare_dependency(
  compile_args: '-DSAMPLE_CAPTURE="@0@"'.format(sample),
  link_whole: static_library('support', support, dependencies: [codec_dep, madlab_deps]),
  dependencies: [codec_dep, madlab_deps, verbs_dep],
)

# Those that take a MAD use the mutator.
mad_targets = ['mad', 'request']
byte_targets = [
  'capture',
  'case',
  'fabric',
  'filter',
  'json',
  'names',
  'netlink',
  'packet',
  'program',
  'schema',
  'script',
  'setting',
  'text',
  'umad',
  'uverbs',
  'walk',
]

foreach name : byte_targets + mad_targets
  if get_option('fuzzers')
    executable(
      name,
      name + '.c',
      name in mad_targets ? mutator_source : [],
      link_args: '-fsanitize=fuzzer',
      dependencies: support_dep,
    )
  else
    static_library(name + '-target', name + '.c', dependencies: support_dep)
  endif
endforeach
static_library('faulty-target', '../faulty_target.c', dependencies: codec_dep)
