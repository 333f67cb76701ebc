# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Eight servers with four NDR adapters each. Adapter N of every server is on leaf N.
version: 1
nodes:
  gpu[1-8]-hca[0-3]:
    device: connectx-7
    host: gpu[1-8]
    description: gpu[1-8] mlx5_[0-3]
  leaf[0-3]: {device: quantum-2}
  spine[0-1]: {device: quantum-2}
links:
  - gpu[1-8]-hca0/1 -- leaf0/[1-8]
  - gpu[1-8]-hca1/1 -- leaf1/[1-8]
  - gpu[1-8]-hca2/1 -- leaf2/[1-8]
  - gpu[1-8]-hca3/1 -- leaf3/[1-8]
  - leaf[0-3]/[33-36] -- spine0/[1-16]
  - leaf[0-3]/[37-40] -- spine1/[1-16]
