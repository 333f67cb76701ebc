sim_sources = files(
  'agents/cc.c',
  'agents/manager.c',
  'agents/pma.c',
  'agents/sa.c',
  'agents/sa_group.c',
  'agents/sa_match.c',
  'agents/sa_path.c',
  'agents/sa_records.c',
  'agents/service.c',
  'agents/sma.c',
  'agents/sma_key.c',
  'agents/sma_port_info.c',
  'agents/vendor.c',
  'fabric/attribute.c',
  'fabric/build.c',
  'fabric/capability.c',
  'fabric/capability_text.c',
  'fabric/configure.c',
  'fabric/counters.c',
  'fabric/fabric.c',
  'fabric/find.c',
  'fabric/link.c',
  'fabric/lock.c',
  'fabric/raw_key.c',
  'fabric/route.c',
  'fabric/shortest_paths.c',
  'fabric/store.c',
  'fabric/subnet.c',
  'fabric/tables.c',
  'fabric/trap.c',
  'umad/capture.c',
  'umad/client.c',
  'umad/exchange.c',
  'umad/fault.c',
  'umad/file.c',
  'umad/issm.c',
  'umad/receive.c',
  'umad/registration.c',
  'umad/send.c',
  'umad/spill.c',
  'umad/tamper.c',
  'umad/transaction.c',
  'umad/transfer.c',
  'umad/wire.c',
)

# Names this build in a fabric's header: whatever shapes the shared memory must be among the inputs.
source_hash_h = custom_target(
  output: 'source_hash.h',
  input: [
    sim_sources,
    schema_files,
    '../codec/device/device.h',
    'fabric/fabric.h',
    'fabric/store.h',
    'umad/client.h',
    'umad/packet.h',
    'umad/tamper.h',
  ],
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
subdir('preload')
