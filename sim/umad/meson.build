sim_sources += files(
  'capture.c',
  'client.c',
  'exchange.c',
  'fault.c',
  'file.c',
  'issm.c',
  'receive.c',
  'registration.c',
  'send.c',
  'spill.c',
  'tamper.c',
  'transaction.c',
  'transfer.c',
  'wire.c',
)
shared_layouts += files('../capture/queue.h', 'client.h', 'packet.h', 'tamper.h')
