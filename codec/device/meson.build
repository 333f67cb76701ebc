device_reader = static_library('device_reader', 'read.c', dependencies: codec_dep)
devicegen = executable('devicegen', 'devicegen.c', link_with: device_reader, dependencies: codec_dep)

devices_c = custom_target(
  output: 'devices.c',
  input: '../../schemas/devices.yaml',
  command: [devicegen, '@INPUT@'],
  capture: true,
)

devices = static_library('devices', 'device.c', devices_c, dependencies: codec_dep)
codec_dep = declare_dependency(link_with: [devices, device_reader], dependencies: codec_dep)
