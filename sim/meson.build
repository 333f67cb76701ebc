sim_sources = []
shared_layouts = files('../codec/device/device.h', '../codec/schema.h', '../codec/schema/pack.c')
subdir('agents')
subdir('fabric')
subdir('umad')

# Names this build in a fabric's header: whatever shapes the shared memory must be among the inputs.
source_hash_h = custom_target(
  output: 'source_hash.h',
  input: [sim_sources, schema_files, shared_layouts],
  command: [
    'sh',
    '-c',
    '''echo '#define SIM_SOURCE_HASH "'$(cat "$@" | sha256sum | cut -c-16)'"' ''',
    'sh',
    '@INPUT@',
  ],
  capture: true,
)

sim = static_library('sim', sim_sources, source_hash_h, dependencies: codec_dep)
sim_dep = declare_dependency(link_with: sim, dependencies: codec_dep)
madlab_deps += sim_dep

subdir('topology')
subdir('host')
subdir('verbs')
subdir('preload')
subdir('supervisor')
subdir('lab')
