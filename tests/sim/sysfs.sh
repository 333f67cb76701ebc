#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# sysfs looks and behaves as on a real host, whichever way a program gets to it.
# shellcheck source=tests/sim/lib.sh
. "$SOURCE_DIR/tests/sim/lib.sh"
device=/sys/class/infiniband/mlx5_0
port=$device/ports/1
python=/usr/bin/python3
rails=$SOURCE_DIR/examples/rails.yaml

# shellcheck disable=SC2119
fresh
check 'cp finds that it opened the file that it named' 'tool cp $port/state copy && cat copy' ACTIVE
check 'a child reads an attribute that its shell opened' 'tool sh -c "cat <$port/state"' ACTIVE
check 'fstat keeps the position' 'tool bash -c "{ read -rn 3; cat; } <$port/state"' '^ACTIVE'
check 'a draft that a killed namesake left is no obstacle' \
	'mkdir sys && sh -c "touch sys/.draft-\$\$; exec madlab ctl --in lab -n manager sysfs sys" &&
	cat sys/${port#/sys/}/state' ACTIVE

pci='/sys/devices/pci(\w{4}:\w\w)/\1:00\.0'
check 'device is a link to a PCI function' 'tool realpath $device/device' "^$pci\n$"
check "links read as the kernel's do" 'tool readlink $device $device/device $device/subsystem' \
	'^\.\./\.\./devices/pci\S+/(\S+)/infiniband/mlx5_0\n(\.\./){3}\1\n(\.\./){5}class/infiniband\n'
cat >agree.py <<END
import os, pathlib
print(os.path.realpath("$device/device"))
print(pathlib.Path("/sys/class/net/ib0/device").resolve())
os.fchdir(os.open("ib0/device", os.O_RDONLY, dir_fd=os.open("/sys/class/net", os.O_RDONLY)))
print(os.getcwd())
print(*(entry.name for entry in os.scandir("infiniband/mlx5_0") if entry.is_symlink()))
END
check 'the shell, find and Python agree on where a link leads' \
	'tool sh -c "cd -P $device/device && pwd && readlink -f $device/../.. && readlink -f /sys/dev/char/231:0/device &&
		find /sys/devices -name mlx5_0 -printf \"%h\n\" 2>/dev/null; $python $PWD/agree.py"' \
	'^(/sys/devices/pci\S+)\n\1\n\1\n\1/infiniband\n\1\n\1\n\1\ndevice subsystem\n$'
check 'a link can lead out of the simulated files' 'tool cat /sys/class/net/ib0/subsystem/lo/type' '^772\n'
check 'a file is not a directory' '! tool cat $port/rate/' 'Not a directory'
check "the machine's own entries stay" 'tool ls /sys/class/net' '\bib0\n.*\blo\n'
check 'find sees character devices' 'tool find /dev/infiniband -type c -name "u*"' 'umad0\n.*uverbs0\n'
cat >devices.py <<'END'
import os
for name in "umad0", "issm0", "uverbs0":
    for flags in os.O_RDWR, os.O_PATH:
        number = os.fstat(os.open("/dev/infiniband/" + name, flags)).st_rdev
        print(os.path.basename(os.readlink(f"/sys/dev/char/{os.major(number)}:{os.minor(number)}")))
END
check 'an open device has the number that sysfs gives' 'madlab run -- $python devices.py' '^(umad0\n){2}(issm0\n){2}(uverbs0\n){2}$'
check "a walk of the fabric's folder stays in it" \
	'tool sh -c "ls \$MADLAB_FABRIC/host-*/ && cd \$MADLAB_FABRIC/host-*/dev && ls . && du -s \$MADLAB_FABRIC"' 'infiniband\n' 'null'
check 'uevent' 'tool cat $device/uevent /sys/class/infiniband_mad/umad0/uevent $device/device/uevent' \
	'^NAME=mlx5_0\nMAJOR=231\nMINOR=0\nDEVNAME=infiniband/umad0\nDRIVER=mlx5_core\nPCI_CLASS=20700\nPCI_ID=15B3:'
check 'an export has the links' 'ctl -n manager sysfs sys && cat sys/class/net/ib0/device/infiniband/mlx5_0/ports/1/state' ACTIVE

check 'lspci reads the ids and the link' 'madlab run -- lspci -nvv -d 15b3:1021' '0207: 15b3:1021.*LnkSta:\s+Speed 32GT/s, Width x16.*mlx5_core'
check 'lstopo shows each adapter under its PCI device' 'madlab run -f "$rails" -- lstopo-no-graphics' \
	"$(printf '.*PCI \\S+ \\(InfiniBand\\)\\s+Net "ib%s"\\s+OpenFabrics "mlx5_%s"' 0 0 1 1 2 2 3 3)"

# As ibdev2netdev does, it pairs a device and an interface by their PCI resources.
cat >pair.sh <<'END'
for device in /sys/class/infiniband/*; do
	for net in /sys/class/net/*; do
		cmp -s $device/device/resource $net/device/resource || continue
		port=$(($(cat $net/dev_port) + 1))
		echo ${device##*/} port $port ${net##*/} $(cat $net/operstate)
	done
done
END
check 'each port has its interface' 'madlab run -f "$rails" -n gpu1-hca0 -- sh -c "madlab ctl link gpu1-hca2/1 down; sh pair.sh"' \
	'^mlx5_0 port 1 ib0 up\nmlx5_1 port 1 ib1 up\nmlx5_2 port 1 ib2 down\nmlx5_3 port 1 ib3 up\n$'
check "an IPoIB address ends with the port's GID" \
	'tool sh -c "cat /sys/class/net/ib0/address $port/gids/0 | tr -d :"' '^\w{8}(\w{32})\n\1\n'
check 'an InfiniBand GID has no interface' '! tool cat $port/gid_attrs/ndevs/0' 'Invalid argument'

cat >odd.yaml <<'END'
devices:
  cx7-eth: {like: connectx-7, ethernet: true}
nodes:
  first: connectx-7
  ethernet: cx7-eth
  uncabled: connectx-7
END
check 'an uncabled mlx5 port' 'madlab run -f odd.yaml -n uncabled -- ibstat' 'Hardware version: 0\n.*Base lid: 65535\n'
check 'an Ethernet mlx5 port' 'madlab run -f odd.yaml -n ethernet -- ibstat' 'Base lid: 0\n.*Capability mask: 0x00010000\n'
check 'which has no issm device' 'madlab run -f odd.yaml -n ethernet -- ls /dev/infiniband' 'umad0\nuverbs0' issm
check 'a RoCE GID names its interface' \
	'madlab run -f odd.yaml -n ethernet -- sh -c "cat /sys/class/net/\$(cat $port/gid_attrs/ndevs/0)/type" 2>/dev/null' '^1\n'

check 'ctl set drives hw_counters' 'ctl set manager/1 hw_counters.out_of_buffer=7 && tool cat $port/hw_counters/out_of_buffer' '^7\n'
check 'and so does a fault' \
	'ctl fault manager/1 hw_counters.packet_seq_err=1000/s && eventually "tool grep -v ^0 $port/hw_counters/packet_seq_err" &&
	tool cat $port/hw_counters/packet_seq_err' '[1-9]'
check 'with the PMA silent, a counter cannot be read' \
	'ctl fault manager attr=PortCounters silent && ! tool cat $port/counters/symbol_error && ! tool sed p $port/counters/link_downed &&
	ctl fault manager none && tool cat $port/counters/symbol_error' 'Invalid argument\n.*Invalid argument\n0\n'

# describes COMMAND runs it in bash, and prints the description that an SMP then finds.
describes() { tool bash -c "desc=$device/node_desc; $1" && tool smpquery -D nodedesc 0; }
check "node_desc takes the shell's output" 'describes "printf one >\$desc; cat \$desc"' '^one\n.*\.one\n'
check "and a child's" 'describes "exec awk \"BEGIN { printf 42 }\" >\$desc"' '\.42\n'
check "and a stream's" 'describes "printf three | tee \$desc >/dev/null"' '\.three\n'
check 'and keeps 64 bytes' 'describes "printf %070d 1 | dd bs=4096 status=none of=\$desc; cat \$desc"' '^0{64}\n'

cat >reuse.py <<END
import ctypes, os
libc = ctypes.CDLL(None)
def attribute(name):
    return libc.open(b"$port/" + name.encode(), os.O_RDONLY)
def after_a_run(name):
    for index in range(10, 20):
        fd = attribute(f"pkeys/{index}")
        assert os.read(fd, 99) == b"0x0000\n" and os.read(fd, 99) == b""
        os.close(fd)
    return attribute(name)
for name in "pkeys/9", "link_layer":
    wanted = open("$port/" + name, "rb").read()
    for use in os.dup, lambda fd: fd:
        fd = after_a_run(name)
        start, copy = os.read(fd, 2), use(fd)
        os.close(after_a_run("rate"))
        assert start + os.read(copy, 99) == wanted == os.pread(copy, 99, 0)
        assert os.path.samestat(os.fstat(copy), os.stat("$port/" + name))
        os.close(fd)
    fd = after_a_run(name)
    assert os.read(fd, 99) == wanted and os.lseek(fd, 0, os.SEEK_CUR) == len(wanted)
    os.close(fd)
    fd = after_a_run(name)
    os.sendfile(1, fd, None, 99)
    os.close(fd)
os.close(after_a_run("pkeys/9"))
os.close(0)
print(attribute("pkeys/9"))
END
check 'attributes that are read in a row stay files of their own' 'tool $python reuse.py' '^0x0000\nInfiniBand\n0\n$'

fresh --cold
start_opensm manager
subnet_up manager
check 'opensm hears of a new description' \
	'on hdr sh -c "printf renamed >$device/node_desc" && eventually "tool saquery NR | grep renamed" && tool saquery NR' renamed
