# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# A fabric with something for a health check to find on every host but the first.
version: 1
nodes:
  leaf: {device: quantum-2}
  healthy: {device: connectx-7}
  narrow: {device: connectx-7}
  held-back: {device: connectx-7, enabled-speed: hdr}
  no-fec: {device: connectx-5, fec: none}
  small-mtu: {device: connectx-7, mtu: 2048}
  noisy: {device: connectx-7, PortCounters.SymbolErrorCounter: 65535}
  liar: {device: connectx-7, PortInfo.CapabilityMask2: 0x0022}  # runs NDR but does not claim it
  unplugged: {device: connectx-7}
links:
  - healthy/1 -- leaf/1
  - {ends: narrow/1 -- leaf/2, width: 1x}
  - held-back/1 -- leaf/3
  - no-fec/1 -- leaf/4
  - small-mtu/1 -- leaf/5
  - noisy/1 -- leaf/6
  - liar/1 -- leaf/7
  - {ends: unplugged/1 -- leaf/8, state: down}
