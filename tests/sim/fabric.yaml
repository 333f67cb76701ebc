# Two switches, and a host for each case that the tests need.
nodes:
  manager: {device: connectx-6, lid: 1}
  standby: {device: connectx-6, lid: 2}
  hdr: {device: connectx-6, lid: 3}
  ndr: {device: connectx-7, lid: 4}
  xdr: {device: connectx-8, lid: 5}
  fdr10: {device: connectx-3, speed: fdr10, lid: 6}
  spare: {device: connectx-7}
  spine: {device: quantum-2, lid: 20}
  leaf: {device: quantum-2, speed: xdr, lid: 21}
links:
  - manager/1 -- spine/1
  - standby/1 -- spine/2
  - spine/10 -- leaf/10
  - hdr/1 -- leaf/1
  - ndr/1 -- leaf/2
  - xdr/1 -- leaf/3
  - fdr10/1 -- leaf/4
