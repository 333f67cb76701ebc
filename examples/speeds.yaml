# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# One host at each of HDR, NDR and XDR, and an HDR host whose cable carries only EDR.
nodes:
  hdr: {device: connectx-6, lid: 1}
  ndr: {device: connectx-7, lid: 2}
  xdr: {device: connectx-8, lid: 3}
  slow: {device: connectx-6, lid: 4}
  leaf: {device: quantum-3, lid: 10}
ports:
  leaf/[1,4]: {speed: hdr}
links:
  - hdr/1 -- leaf/1
  - ndr/1 -- leaf/2
  - xdr/1 -- leaf/3
  - {ends: slow/1 -- leaf/4, speed: edr}
