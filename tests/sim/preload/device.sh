#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The local device, as shells, Python, the diagnostics and the verbs tools see it.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

python=/usr/bin/python3
port=/sys/class/infiniband/mlx5_0/ports/1
real_port="/sys/devices/pci\S+/infiniband/mlx5_0/ports/1"
madlab up lab -f "$SOURCE_DIR/tests/sim/preload/lab.yaml" || exit 1

on() {
	madlab run --in lab -n "$1" -- "${@:2}"
}

check 'ibstat' 'on ndr ibstat' "CA 'mlx5_0'.*MT4129.*State: Active.*Rate: 400\n.*Link layer: InfiniBand"
check 'ibstatus' 'on hdr ibstatus' 'fe80:0000.*4: ACTIVE.*5: LinkUp.*200 Gb/sec \(4X HDR\)'
check 'FDR10 and another driver' 'on fdr10 ibstat' 'mlx4_0.*Rate: 40 \(FDR10\)'
check 'ls' 'on ndr ls -l /sys/class/infiniband/ /dev/infiniband $port' '\nc[^\n]* umad0\n.*mlx5_0.*\n-r--[^\n]* rate\n' 'ls:'
check 'find' 'on ndr find /sys/class/infiniband/mlx5_0/device/infiniband_mad -name ibdev -execdir cat {} +' '^mlx5_0\nmlx5_0\n$'
check 'grep -r' 'on ndr grep -rs Gb/sec $port || :' "^$port/rate:400"
for shell in sh bash; do
	check "$shell: cd, globs and test" \
		'on ndr $shell -c "cd /sys/class/infiniband/*/ports && cd -P 1 && pwd -P && /bin/pwd && cat rate ../1/sta* &&
			test -r lid -a -d gids -a ! -e nothing -a -c /dev/infiniband/umad0 && echo /sys/class/infinib* &&
			cd -P ../../subsystem/.. && cat infiniband_mad/abi_version"' \
		"^$real_port\n$real_port\n400 Gb.*ACTIVE\n/sys/class/infiniband \S*_mad \S*_verbs\n5\n"
done
check 'realpath and cp' 'on ndr realpath $port/../1 && on ndr cp -r $port/pkeys "$scratch/copy" && cat "$scratch/copy/0"' "^$real_port\n0xffff"
check 'attributes cannot be written' '! on ndr sh -c "echo 9 >$port/lid" && ! on ndr touch $port/new' 'Permission denied'
check 'a folder that happens to be named infiniband is left alone' \
	'mkdir -p infiniband && on ndr sh -c "echo mine >infiniband/x; cat \$PWD/infiniband/../infiniband/x"' '^mine\n'
check 'Python walks the tree' \
	'on ndr $python -c "import pathlib; print(*(p.read_text() for p in pathlib.Path(\"/sys/class/infiniband/mlx5_0\").rglob(\"rate\")))"' \
	'^400 Gb/sec \(4X NDR\)'
check 'a file that stays open is live' 'on hdr $python -c "
import subprocess
with open(\"$port/rate\", \"rb\", 0) as rate:
    print(rate.read())
    subprocess.run(\"madlab run --set hdr/1:width=1x true\".split(), check=True)
    rate.seek(0)
    print(rate.read())"' '200 Gb.*50 Gb/sec \(1X HDR\)'
check 'a relative name is live' \
	'on hdr sh -c "cd $port && madlab run --set hdr/1:width=4x true && cat rate"' '^200 Gb'
check 'counters agree with perfquery' \
	'on ndr madlab run --set ndr/1:PortCounters.SymbolErrorCounter=77 -- sh -c "smpquery -D nodedesc 0,1 &&
		cat $port/counters/symbol_error $port/counters/port_xmit_packets && perfquery"' \
	'\n77\n([1-9]\d*)\n.*SymbolErrorCounter:\.+77\n.*PortXmitPkts:\.+\1\n'

check 'a host shows all its adapters' 'on dgx-b ibstat -l' '^bnxt_re0\nmlx4_0\nmlx5_0\nmlx5_1\n$'
check 'the chosen one is the default' 'on dgx-b smpquery -D nodedesc 0 && on dgx-old smpquery -D nodedesc 0' 'dgx-b.*dgx-old'
check '-C picks another' 'on dgx-b smpquery -C mlx5_1 -D nodedesc 0' 'dgx-a'
check 'a switch has port 0' 'on leaf ibstat && on leaf ibswitches' "Switch '.*Port 0:.*State: Active.*\"top\""
check 'ConnectX-8 is an SMI/GSI pair' 'on xdr ibstat' "mlx5_0.*Rate: 800\n.*0x\w{5}[c-f]\w\w\n.*smi0.*Port 4:.*Rate: 200\n"
check 'tools that know nothing of pairs work on it' 'on xdr sh -c "smpquery -D nodedesc 0 && perfquery && sminfo"' 'xdr.*PortXmitData.*MASTER'
check 'an Ethernet link has no LID and no QP0' \
	'on roce ibstat && ! on roce smpquery -C bnxt_re0 -P 1 -D nodeinfo 0' 'Active.*Base lid: 0\n.*Link layer: Ethernet'

check 'ibv_devices' 'on dgx-a ibv_devices' 'mlx5_0\s+[0-9a-f]{16}\n.*bnxt_re0'
check 'ibv_devinfo -v' 'on ndr ibv_devinfo -v' 'vendor_part_id:\s+4129.*board_id.*PORT_ACTIVE.*4X \(2\).*100.0 Gbps \(128\).*GID\[  0\]:\s+fe80'
print_port='import pyverbs.device as d; c = d.Context(name="mlx5_0"); print(c.query_port(1), c.query_gid(1, 0), hex(c.query_pkey(1, 0)))'
check 'pyverbs lists NDR support on an NDR port' "on ndr \$python -c '$print_port'" 'IBV_PORT_LINK_SPEED_NDR_SUP.*fe80.*0xffff'
check 'and not on an HDR port' "on hdr \$python -c '$print_port'" 'IBV_PORT_LINK_SPEED_HDR_SUP' 'NDR_SUP'
check 'a NetXtreme shows its ids' 'on roce ibv_devinfo' 'bnxt_re0.*vendor_id:\s+0x14e4.*vendor_part_id:\s+[1-9].*Ethernet'

# Prints what perftest's server says before it waits, in a network namespace that nobody can reach.
perftest_greeting() {
	: >"$scratch/background.log"
	background madlab run --in lab -n "$1" -- unshare -Urn stdbuf -oL ib_write_lat -I 64
	eventually 'grep -q "Waiting for client" "$scratch/background.log"'
	stop_background
	cat "$scratch/background.log"
}

if unshare -Urn true; then
	check 'perftest recognises it' 'perftest_greeting roce' 'Waiting for client' 'not recognized'
	check 'and not an unknown id' 'perftest_greeting stranger' 'Device not recognized'
else
	skip perftest 'needs user namespaces'
fi

if [[ $MADLAB_NEW_RDMA_CORE ]]; then
	PATH=$MADLAB_NEW_RDMA_CORE/sbin:$MADLAB_NEW_RDMA_CORE/bin:$PATH
	check 'newer tools use both halves of a pair' \
		'on xdr sh -c "smpquery -D nodedesc 0 && perfquery && saquery NR && ibnetdiscover"' 'xdr.*PortXmitData.*NodeRecord.*4xXDR'
	check 'newer verbs show XDR' 'on xdr ibv_devinfo -v' '4X \(2\).*200.0 Gbps \(256\)' 'smi0'
	check 'newer tools default to the chosen adapter' 'on dgx-b smpquery -D nodedesc 0' 'dgx-b'
else
	skip 'a newer rdma-core' 'MADLAB_NEW_RDMA_CORE does not name its prefix'
fi
