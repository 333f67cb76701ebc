nodes:
  leaf: {device: quantum-2}
  gpu[01-04]: {device: connectx-7}
  storage: {device: connectx-6, width: 2x, fec: rs-544}
  liar: {device: connectx-7, PortInfo.CapabilityMask2: 0x0022}
links:
  - gpu[01-04]/1 -- leaf/[1-4]
  - storage/1 -- leaf/17
  - {ends: liar/1 -- leaf/18, speed: ndr}
