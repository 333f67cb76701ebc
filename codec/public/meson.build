libmadlab = shared_library(
  'madlab',
  'madlab.c',
  dependencies: codec_dep,
  link_args: '-Wl,--version-script,' + meson.current_source_dir() / 'libmadlab.map',
  link_depends: 'libmadlab.map',
  version: meson.project_version(),
  soversion: 0,
  install: true,
)
libmadlab_dep = declare_dependency(link_with: libmadlab, include_directories: '.')

install_headers('madlab.h')

# Named by hand, since meson would list the private static libraries too.
import('pkgconfig').generate(
  name: 'madlab',
  description: 'Reads and builds InfiniBand management datagrams',
  libraries: ['-L${libdir}', '-lmadlab'],
)
