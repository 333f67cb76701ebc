project(
  'madlab',
  'c',
  version: '0.2.0',
  license: 'GPL-2.0-only OR BSD-2-Clause',
  meson_version: '>=0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-Wshadow',
  '-Wmissing-prototypes',
  '-Wstrict-prototypes',
  '-Wvla',
  '-fvisibility=hidden',
  '-ffunction-sections',
  '-fdata-sections',
  language: 'c',
)
# gcc clears mid-sized structs with `rep stos`, which takes longer to start than a MAD to route.
add_project_arguments(
  cc.get_supported_arguments('-mmemset-strategy=unrolled_loop:256:noalign,libcall:-1:noalign'),
  language: 'c',
)
if get_option('fuzzers')
  add_project_arguments('-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION', language: 'c')
endif
add_project_link_arguments('-Wl,--gc-sections', language: 'c')

root = include_directories('.')
private_libdir = get_option('libdir') / 'madlab'

config = configuration_data()
config.set_quoted('MADLAB_VERSION', meson.project_version())
config.set_quoted('MADLAB_BINDIR', get_option('prefix') / get_option('bindir'))
config.set_quoted('MADLAB_PRIVATE_LIBDIR', get_option('prefix') / private_libdir)
configure_file(output: 'config.h', configuration: config)

madlab_deps = []

# For custom_target(): the bytes of a file, as the initializer of an array.
embed_bytes = {
  'command': ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
  'capture': true,
}

subdir('schemas')
subdir('base')
# These three make the generator of the codec's tables.
subdir('codec/schema')
subdir('codec/loader')
subdir('tools/plugin')
subdir('tools/schemagen')
subdir('codec')
subdir('survey')
subdir('dissect')
subdir('sim')
subdir('tools')

# Made here so that it lies at the top of the build folder.
madlab = executable(
  'madlab',
  main_source,
  command_sources,
  dependencies: [codec_dep, madlab_deps],
  link_depends: [preload, probe, recorder, supervisor],
  install: true,
)

subdir('docs/man')

if get_option('tests')
  subdir('tests')
endif
