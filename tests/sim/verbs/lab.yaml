# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
nodes:
  a: {device: connectx-7}
  b: {device: connectx-7}
  slow: {device: connectx-7, speed: sdr, width: 1x}
  small: {device: few-qps}
  eth1: {device: netxtreme}
  eth2: {device: netxtreme}
  left: {device: quantum-2}
  right: {device: quantum-2}
devices:
  few-qps: {like: connectx-7, max-qp: 3, max-pd: 2, max-inline: 64}
links:
  - a/1 -- left/1
  - b/1 -- right/1
  - slow/1 -- right/2
  - small/1 -- right/3
  - left/9 -- right/9
