# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
nodes:
  ndr: {device: connectx-7}
  hdr: {device: connectx-6}
  xdr: {device: connectx-8}
  fdr10: {device: connectx-3, speed: fdr10}
  roce: {device: netxtreme}
  stranger: {device: netxtreme, NodeInfo.DeviceID: 0x7777}
  dgx-a: {device: connectx-7, host: dgx}
  dgx-b: {device: connectx-6, host: dgx}
  dgx-old: {device: connectx-3, host: dgx}
  dgx-eth: {device: netxtreme, host: dgx}
  leaf: {device: quantum-2}
  top: {device: quantum-2, speed: xdr}
  old: {device: switchx}
links:
  - ndr/1 -- leaf/1
  - hdr/1 -- leaf/2
  - dgx-a/1 -- leaf/3
  - dgx-b/1 -- leaf/4
  - dgx-old/1 -- leaf/5
  - top/1 -- leaf/6
  - old/1 -- leaf/7
  - xdr/1 -- top/2
  - fdr10/1 -- old/2
