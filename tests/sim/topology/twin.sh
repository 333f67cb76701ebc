#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Twins of a fabric, through a capture and through snapshot.
# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"

record() { on "$1" madlab record -w "$2" -- "${@:3}" >/dev/null; }

twins_of() {
	local name=${1##*/}

	fabric=$1
	check "$name: through a capture" \
		'record "$fabric" twin.pcap ibnetdiscover && same discovered "$fabric" twin.pcap'
	check_lacks "$name: through snapshot" \
		'on "$fabric" madlab snapshot >twin.yaml && same discovered "$fabric" twin.yaml' \
		'snapshot:|twin.yaml'
	check "$name: every PortInfo survives" 'same port_infos "$fabric" twin.yaml'
	check "$name: FEC survives" 'same fec_modes "$fabric" twin.yaml'
}

twins_of "$zoo"
twins_of "$SOURCE_DIR/tests/sim/topology/pasted.topo"
twins_of fat-tree:hosts=40,speed=xdr,radix=8
twins_of torus:dims=3x3,speed=fdr10
if [[ $MADLAB_REAL_FILES ]]; then
	for dump in "$MADLAB_REAL_FILES"/topologies/*; do
		twins_of "$dump"
	done
else
	skip 'real dumps' 'MADLAB_REAL_FILES is not set'
fi

# snapshot
madlab run -f "$zoo" --capture snapshot.pcap -- madlab snapshot >zoo.yaml
check 'snapshot sends only Gets' \
	'madlab dissect -e MAD.Method snapshot.pcap | sort -u | xargs' '^(1 129|0x01 0x81)\n$'
check 'counters survive' 'get zoo.yaml "rack #7 \"top\"/1" PortCounters.SymbolErrorCounter \
	PortCountersExtended.PortMulticastRcvPkts' '^77 5000000000\n$'
check 'RS-FEC counters survive' \
	'get zoo.yaml core/2 PortExtendedSpeedsCounters.PortFECUncorrectableBlockCounter' '^9\n$'
check 'a FEC mode without a name survives' 'get zoo.yaml odd PortInfoExtended.FECModeActive' '^14\n$'
check 'a disabled port survives' 'madlab run -- sh -c "ibportstate 5 2 disable >/dev/null &&
	madlab snapshot" >disabled.yaml && on disabled.yaml iblinkinfo -D 0,1' ' 2\[  \] ==\( +Down/Disabled'
check 'SwitchInfo survives' 'get zoo.yaml old SwitchInfo.LinearFDBCap' '^4096\n$'
check 'a slow link is blamed on its cable' 'cat zoo.yaml' 'ends: .core/33 -- [^\n]*speed: edr, width: 2x'
check '--no-counters' 'on_zoo madlab snapshot --no-counters' 'links:' '[Cc]ounter'
with_window() { on_zoo madlab snapshot --no-counters -o "$1"; }
check 'any window gives the same file' 'same with_window 1 64'
check 'a cold fabric' 'madlab run -f "$zoo" --cold -- madlab snapshot >cold.yaml &&
	on cold.yaml ibnetdiscover -p | grep -c " - "' 'counters not seen.*\n42\n$'
check 'from a switch' 'madlab run -f "$zoo" -n old -- madlab snapshot >switch.yaml &&
	same port_list "$zoo" switch.yaml && cat switch.yaml' 'default: old'
check 'keys are left out' 'madlab run --set leaf1:PortInfo.M_Key=0x5ec2e75ec2e7 -- \
	madlab snapshot -y 0x5ec2e75ec2e7' 'leaf1' '(?i)key|5ec2e7'
check 'a protected node is named' 'madlab run --set spine:PortInfo.M_Key=7 \
	--set spine:PortInfo.M_KeyProtectBits=2 -- madlab snapshot -t 10' '"spine"\) at dr:0,1,33 gave no'

with_fault() { madlab run -- sh -c "madlab ctl fault $1 && ${*:2}"; }

check 'a silent adapter is named, and the rest is written' \
	'with_fault "hdr1 silent" madlab snapshot -t 10' \
	'warning: H-\w+ \("hdr1"\) at dr:0,1,33,2,1 gave no NodeInfo.*leaf2/2 -- hdr2/1'
check 'a silent switch is named' 'with_fault "spine silent" madlab snapshot -t 10' \
	'\("spine"\) at dr:0,1,33 gave no NodeInfo.*leaf1/2 -- ndr2/1' 'hdr1'
check 'a silent counter agent costs only its counters' \
	'with_fault "spine attr=PortCounters silent" madlab snapshot -t 10' \
	'"spine"\) at \S+ gave no PortCounters.*leaf2/2 -- hdr2/1'
check 'lost MADs are sent again' 'with_fault "leaf2 drop=0.02" madlab snapshot -t 10' \
	'leaf2/2 -- hdr2/1' 'warning'
check 'a silent local node fails' 'exits 1 with_fault "ndr1 silent" madlab snapshot -t 10' \
	'the local node does not answer' 'nodes:'
check 'no such device' 'exits 1 madlab run -- madlab snapshot -C mlx9_9' 'no InfiniBand device mlx9_9'

# Captures
record "$zoo" zoo.pcap ibnetdiscover
check 'what was assumed is reported' 'on zoo.pcap true' \
	'zoo.pcap: FEC mode not seen for \d+ ports \(home/1, .*counters not seen.*assumed zeros'
check 'a capture of snapshot keeps FEC and counters' \
	'same fec_modes "$zoo" snapshot.pcap && get snapshot.pcap lid:101/1 PortCounters.SymbolErrorCounter' \
	'^77\n$'
check 'counters from perfquery' 'record "$zoo" perf.pcap sh -c "ibnetdiscover && perfquery 101 1" &&
	get perf.pcap lid:101/1 PortCounters.SymbolErrorCounter' '\n77\n$'
check 'a capture of iblinkinfo' 'record "$zoo" links.pcap iblinkinfo && same plain "$zoo" links.pcap'
check 'a capture of opensm' 'madlab run -f "$zoo" --sm --capture sm.pcap -- ibnetdiscover -p |
	sort >sm.ports && test -s sm.ports && port_list sm.pcap | diff -a sm.ports -'
check 'a capture of SA tables' 'record fat-tree:hosts=20 sa.pcap sh -c \
	"saquery NR && saquery PIR && saquery LR" && same port_list fat-tree:hosts=20 sa.pcap'
check 'the last state of a link counts' 'madlab run --capture moved.pcap -- sh -c \
	"ibnetdiscover && madlab ctl connect ndr2/1 leaf2/9 && ibnetdiscover" >/dev/null &&
	shown moved.pcap' 'ndr2/1 -- leaf2/9' 'leaf1/2 --'
check 'keys in a capture are dropped' 'madlab run --set leaf1:PortInfo.M_Key=0x5ec2e7 \
	--capture key.pcap -- ibnetdiscover >/dev/null && get key.pcap leaf1 PortInfo.M_Key' '\n0x0+\n$'
check "a sniffer's capture, without the requester's own SMPs" \
	'madlab dissect -Y "MAD.HopCount > 0" -w wire.pcap zoo.pcap &&
	on wire.pcap ibnetdiscover -p | grep -c " - "' '\n42\n$'
check 'an unseen neighbour is named' 'madlab run --capture part.pcap -- sh -c \
	"madlab ctl fault spine silent && ibnetdiscover -t 10" >/dev/null 2>&1; on part.pcap true' \
	'leaf1/33 is up, but the node beyond it was not seen'

for pack in gzip xz; do
	check "$pack" "$pack <zoo.pcap >packed && same discovered zoo.pcap packed"
done
for format in pcapng nsecpcap; do
	check $format "editcap -F $format zoo.pcap other && same discovered zoo.pcap other"
done
check 'a pipe' 'gzip <zoo.pcap | madlab run -f - -- ibswitches' 'standard input: .*"core"'
check 'a hex dump' 'madlab run -- smpquery -ddd -D nodeinfo 0,1 >hex.txt 2>&1 && on hex.txt ibswitches' \
	'0x0002c900ab000500 ports 65'
check 'a capture that breaks off' 'head -c -100 zoo.pcap >cut.pcap && on cut.pcap ibswitches' \
	'warning: cut.pcap: truncated.*"core"'
check 'a capture without nodes' 'record "$zoo" none.pcap sminfo && exits 125 on none.pcap true' \
	'^madlab: none.pcap: no node is described in it'
