# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Three servers with two adapters each, for test_cluster.py.
version: 1
nodes:
  node[1-3]-hca[0-1]:
    description: node[1-3] mlx5_[0-1]
  leaf: {device: quantum-2}
links:
  - node[1-3]-hca[0-1]/1 -- leaf/[1-6]
