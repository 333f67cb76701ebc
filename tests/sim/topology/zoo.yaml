# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# One of everything that a fabric file can say, and that a twin must keep.
version: 1
default: home
devices:
  acme: {like: connectx-5, title: Acme 100, oui: 0x00abcd, ids: [0x0100], PortInfo.GUIDCap: 4}
nodes:
  core: {device: quantum-2, lid: 100}
  edge: {device: quantum, description: 'rack #7 "top"', lid: 101}
  old: {device: switchx, ports: 12, SwitchInfo.LinearFDBCap: 4096}
  first: {device: connectx-7}
  home: {device: connectx-7, guid: 0x0002c90300001000, lid: 1}
  gpu[08-10]: {device: connectx-7, description: "gpu[08-10] mlx5_0", lid: 8}
  narrow: {device: connectx-6, width: 2x, mtu: 2048, lid: 20}
  plain: {device: connectx-5, fec: none, lid: 21}
  fire: {device: connectx-4, fec: firecode, lid: 22}
  held: {device: connectx-6, enabled-speed: edr, enabled-width: 1x, lid: 23}
  picky: {device: connectx-7, speed: [sdr, hdr, ndr], lid: 24}
  liar: {device: connectx-7, PortInfo.CapabilityMask2: 0x0022, lid: 25}
  odd: {device: connectx-7, PortInfoExtended.FECModeActive: 14, lid: 26}
  dual: {device: connectx-3, description: Zürich café, lid: 32, lmc: 2}
  own: {device: acme, lid: 27}
  gate: {device: router, ports: 2, lid: 28}
ports:
  dual/2: {speed: fdr10, lid: 40}
  core/40: {speed: hdr, width: 2x}
  edge/1: {PortCounters.SymbolErrorCounter: 77, PortCountersExtended.PortMulticastRcvPkts: 5000000000}
  edge/2: {PortCounters.LinkErrorRecoveryCounter: 3}
  core/2: {PortExtendedSpeedsCounters.PortFECUncorrectableBlockCounter: 9}
links:
  - home/1 -- core/1
  - gpu[08-10]/1 -- core/[2-4]
  - first/1 -- core/5
  - picky/1 -- core/6
  - liar/1 -- core/7
  - odd/1 -- core/8
  - core/[31-32] -- edge/[31-32]
  - {ends: core/33 -- edge/33, speed: edr, width: 2x}
  - {ends: core/34 -- edge/34, state: down}
  - core/35 -- core/36
  - narrow/1 -- edge/1
  - plain/1 -- edge/2
  - fire/1 -- edge/3
  - held/1 -- edge/4
  - own/1 -- edge/5
  - gate/2 -- edge/6
  - edge/20 -- old/12
  - dual/[1-2] -- old/[1-2]
