#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# RDMA netlink, as iproute2's rdma and libibverbs use it.
# shellcheck source=tests/sim/lib.sh
. "$SOURCE_DIR/tests/sim/lib.sh"
python=/usr/bin/python3
fabric=$SOURCE_DIR/tests/sim/preload/lab.yaml

# shellcheck disable=SC2119
fresh
check 'rdma link shows the state and LID' 'ctl get ndr/1 PortInfo.LID && on ndr rdma link' \
	'^([1-9]\d*)\nlink mlx5_0/1 subnet_prefix fe80\S+ lid \1 sm_lid [1-9]\d* lmc 0 state ACTIVE physical_state LINK_UP'
check 'and follows the link' 'ctl link hdr/1 down && on hdr rdma link show mlx5_0/1' 'state DOWN'
check 'an Ethernet port has an interface and no LID' 'on roce rdma link show bnxt_re0/1' 'ACTIVE.* netdev enp\d+s0np0' lid
check 'rdma dev agrees with sysfs' 'on ndr cat /sys/class/infiniband/mlx5_0/{fw_ver,node_guid} && on ndr rdma dev' \
	'^(\S+)\n(\S+)\n0: mlx5_0: node_type ca (?:protocol ib )?fw \1 node_guid \2 [^\n]*\n$'
check 'rdma statistic shows hw_counters' 'ctl set ndr/1 hw_counters.out_of_buffer=12 && on ndr rdma statistic' \
	'^link mlx5_0/1\s+rx_write_requests 0 .* out_of_buffer 12 '
check 'rdma system and resource' 'on ndr rdma system && on ndr rdma resource && on ndr rdma resource show qp' \
	'netns shared.*mlx5_0: pd 0 cq 0 qp 0'
check 'a change is refused' '! on ndr rdma dev set mlx5_0 name other' 'not permitted'

printf 'nodes:\n  a[1-64]: {device: connectx-3, host: big}\n' >big.yaml
check 'a long dump comes whole' 'madlab run -f big.yaml -- sh -c "rdma dev | wc -l; rdma link | wc -l"' '^64\n128\n'

# Looked up on the library's handle, these are not the preload library's functions.
cat >list.py <<'END'
import ctypes
verbs = ctypes.CDLL("libibverbs.so.1")
verbs.ibv_get_device_list.restype = ctypes.POINTER(ctypes.c_void_p)
verbs.ibv_get_device_name.restype = ctypes.c_char_p
count = ctypes.c_int()
devices = verbs.ibv_get_device_list(ctypes.byref(count))
for device in map(ctypes.c_void_p, devices[:count.value]):
    print(verbs.ibv_get_device_index(device), verbs.ibv_get_device_name(device).decode())
END
check "libibverbs' own device list" 'on dgx-a $python list.py | sort' '^0 mlx5_0\n1 \w+\n2 \w+\n3 \w+\n$'

cat >raw.py <<'END'
import os, select, socket, struct
link = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, 20)
link.bind((4321, 0))
print(link.getsockname(), link.getsockopt(socket.SOL_SOCKET, socket.SO_DOMAIN) == socket.AF_NETLINK)
os.write(os.dup(link.fileno()), struct.pack("IHHII", 16, 5 << 10 | 1, 1, 9, 0))
select.select([link], [], [])
reply, sender = link.recvfrom(4096)
print(sender, struct.unpack_from("IHHIIi", reply))
END
check 'a request that names no device gets EINVAL from port 0' 'on ndr $python raw.py' \
	'^\(4321, 0\) True\n\(0, 0\) \(36, 2, \d+, 9, 4321, -22\)'
