# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The fabric that is used without -f: an NDR leaf and an HDR leaf under one spine.
nodes:
  ndr[1-2]: {device: connectx-7, lid: 1}
  hdr[1-2]: {device: connectx-6, lid: 3}
  leaf1: {device: quantum-2, lid: 5}
  leaf2: {device: quantum, lid: 6}
  spine: {device: quantum-2, lid: 7}
links:
  - ndr[1-2]/1 -- leaf1/[1-2]
  - hdr[1-2]/1 -- leaf2/[1-2]
  - leaf[1-2]/33 -- spine/[1-2]
