# Static and hidden, because the preload library may need only libc and export only its own calls.
deflate_dep = cc.find_library('deflate', static: true, has_headers: 'libdeflate.h')
hide_deflate = '-Wl,--exclude-libs,libdeflate.a'

# gcc copies bytes of a bounded length with `rep movs`, which takes longer to start than a CRC.
quick_copies = cc.get_supported_arguments('-mmemcpy-strategy=libcall:-1:noalign')

wire_h = custom_target(
  output: 'wire.h',
  input: schema_files,
  command: [schemagen, 'header', '@INPUT@'],
  capture: true,
)
wire_c = custom_target(
  output: 'wire.c',
  input: schema_files,
  command: [schemagen, 'tables', '@INPUT@'],
  capture: true,
)

codec = static_library(
  'codec',
  'crc.c',
  'frame.c',
  'link.c',
  'mad.c',
  'rmpp.c',
  wire_c,
  wire_h,
  c_args: quick_copies,
  dependencies: [loader_dep, deflate_dep, dependency('threads')],
)
codec_dep = declare_dependency(
  link_with: codec,
  sources: wire_h,
  dependencies: [loader_dep, deflate_dep],
)

custom_target(
  output: 'madlab.lua',
  input: schema_files,
  command: [schemagen, 'lua', '@INPUT@'],
  capture: true,
  install: true,
  install_dir: get_option('libdir') / 'wireshark/plugins',
)

attribute_reference = custom_target(
  output: 'attributes.md',
  input: schema_files,
  command: [schemagen, 'reference', '@INPUT@'],
  capture: true,
)
run_target(
  'update-reference',
  command: ['cp', attribute_reference, meson.project_source_root() / 'docs'],
)

subdir('public')
subdir('device')
subdir('mutate')
