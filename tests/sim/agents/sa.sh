#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The built-in manager. Its answers are then compared with those of opensm on the same fabric.
# shellcheck source=tests/sim/agents/fabric.sh
. "$SOURCE_DIR/tests/sim/agents/fabric.sh"

sa() {
	ask "$(($(cat /sys/class/infiniband/*/ports/1/sm_lid)))" 3 "$@"
}

# One line for each record, in an order that does not depend on the manager.
records() {
	{ saquery "$@" 2>&1 || echo "status $?"; } |
		awk '/Record dump/ { print "" } { printf "%s", $0 } END { print "" }' | sort
}

# path COMPONENTS [OFFSET=HEX]... asks for the paths from admin to ndr.
path() {
	sa 0x12 0x35 "48=0000000000$1" 96=00030001 "${@:2}"
}

# by_mask2 MODIFIER MASK prints the LIDs of the ports that component bit 53 selects.
by_mask2() {
	sa 0x12 0x12 "20=$1" 48=0020000000000000 "120=$2" | sed 1d | cut -c 1-4 | sort | xargs
}

check 'sminfo' 'sminfo' 'SMINFO_MASTER'
check 'the manager is in the table of managers' 'sminfo && saquery SMIR' \
	'sm lid (\d+) sm guid 0x(\w+),.*LID\.+\1\n.*GUID\.+0x0*\2\n'
check 'its port has IsSM' 'saquery -s' 'EndPortLid'
check 'ClassPortInfo' 'saquery -c' 'Class version\.+2\n'
check 'a GUID resolves' 'smpquery -G nodedesc 0x0002c90300000401' 'hdr\n'
check 'forwarding tables agree with the switch' 'saquery LFTR 11' '\t3\t1\n\t\t4\t2\n'
check 'the slowest link sets the rate' 'saquery -p --src-to-dst 1:3' 'rate\.+0x91'
check 'a path that avoids it is faster' 'saquery -p --src-to-dst 1:2' 'rate\.+0x95'
check 'the smallest MTU wins' 'madlab ctl set narrow/1 mtu=1024 && saquery -p --src-to-dst 1:5' \
	'mtu\.+0x83'
check 'a node that is cut off is forgotten' \
	'madlab ctl link leaf/8 down && saquery NR && saquery -p --src-to-dst 1:3 && saquery LR' \
	'near' 'ndr|leaf|PathRecord|LID\.+11'
check 'and comes back' 'madlab ctl link leaf/8 up && saquery -l ndr' '^3\n'
check 'a requester that knows extended speeds is not shown QDR' \
	'sa 0x01 0x12 48=0000000000000005 56=00030080' '\n00030180.{70}0'
check 'a trap is repressed' 'ask 10 1 0x05 2' 'method 0x07 status 0x0000'
check 'an unknown attribute is refused' 'sa 0x12 0x7777' 'method 0x92 status 0x000c'
check 'an unknown method is refused' 'sa 0x14 0x3a' 'method 0x94 status 0x0008'
check 'an unknown version is refused' 'sa 0x01 0x11 2=01' 'method 0x81 status 0x0004'
check 'a join is refused' 'sa 0x02 0x38' 'method 0x81 status 0x000c'
check 'LMC gives a path for each pair of LIDs, the disjoint ones first' \
	'madlab run -f "$SOURCE_DIR/tests/sim/agents/fabric.topo" --set edr/1:PortInfo.LMC=1 -- \
		saquery -p --sgid-to-dgid fe80::2:c903:0:601-fe80::2:c903:0:601 | grep -E "lid|pref" |
		sed "s/.*\.//" | xargs' '^6 6 0x0 7 7 0x0 7 6 0x2 6 7 0x2\n'
check 'a table past the limit is refused' \
	'madlab run -f fat-tree:hosts=2100 -- sh -c "! saquery -p"' 'SA_ERR_NO_RESOURCES'

# Debian's opensm does not know NDR, and would rate those paths at 2.5 Gb/s.
madlab ctl set spine speed=hdr
madlab ctl set leaf speed=hdr

check_mask2() {
	check "$1: bit 53 selects by the whole CapabilityMask2" 'by_mask2 00000000 0432' \
		'^0001 0002 0003\n'
	check "$1: or by its bits" 'by_mask2 80000000 0030' \
		'^0001 0002 0003 0004 0005 000a 000b\n'
	check "$1: an override is seen" 'by_mask2 80000000 0100' '^0004\n'
}
madlab ctl set hdr/1 PortInfo.CapabilityMask2=0x0132
check_mask2 'built in'

mapfile -t queries <<'END'
records NR
records NR 4
records NR 77
records -l hdr
records LR
records LR 11
records LR 11/8
records LR 0/0 4
records -p --slid 3
records -p --dlid 11
records -p
records --sgid-to-dgid fe80::2:c903:0:101-fe80::2:c903:0:501
records --sgid-to-dgid fe80::2:c903:0:101-fe80::2:c903:0:7777
records --sgid-to-dgid fe80::2:c903:0:101-fec0::2:c903:0:501
records -p --dgid ff12:401b:ffff::ffff:ffff
records -p --slid 1 --dlid 3 --sl 5 --pkey 0x7fff
records -p --slid 1 --dlid 3 --pkey 0x8001
records GIR
records GIR 3/0
records -g
records MCMR
records MCMR --mlid 0xc001
records MCMR --smkey 1
records PKTR
records PKTR --smkey 1 3/1/0
records PKTR --smkey 1 11/1
records SR
records IIR
sa 0x12 0x12 48=0000000000008000 92=04 | cut -c 1-8,41-44,67-72,133-136 | sort
records PIR | grep -o 'EndPortLid\S*\s*PortNum\S*'
saquery SWIR | grep -E 'LID|Cap|LinearFDBTop' | sort
saquery SL2VL 11/1 | grep -E 'Port|LID' | sort
saquery VLAR 3 | grep -E 'Port|LID|Block' | sort
saquery LFTR | grep -E 'LID\.|Block' | sort
sa 0x01 0x11 | sed -n 1p
sa 0x01 0x11 48=0000000000000001 56=004d | sed -n 1p
sa 0x01 0x11 48=0000000000000100 80=0002c90300000401
sa 0x12 0x11 48=0000000000000080 72=0002c90300000b00
sa 0x12 0x11 48=0000000000004000 100=68647200ffff
sa 0x12 0x11 48=0000000000000010 62=02 | sort
sa 0x12 0x12 48=0040000000000000 122=20 | cut -c 1-6 | sort
sa 0x12 0x12 48=0000000000000003 56=000301 | cut -c 1-8,73,79,80
path 030030 110=04
path 030030 110=05
path 030030 110=44
path 030030 110=83
path 030030 110=c1
path 030030 110=89 | sed -n 1p
path 0c0030 111=10
path 0c0030 111=11
path 0c0030 111=51
path 0c0030 111=42
path 0c0030 111=90
path 0c0030 111=91
path 300030 112=45
path 300030 112=94
path 001030 105=00
path 000031 | sed -n 1p
path 000034 64=fe800000000000000002c90300000401 | sed -n 1p
END
for i in "${!queries[@]}"; do
	eval "${queries[i]}" >"$i.built-in" 2>&1
done

background opensm -f "$PWD/opensm.log" -d 2 -D 0x0b
check 'opensm takes over' 'eventually "grep -q \"SUBNET UP\" opensm.log"'
check 'it logs the configured capability_mask2' 'cat opensm.log' 'capability_mask2\.+0x132\n'
check_mask2 opensm
for i in "${!queries[@]}"; do
	check "as opensm: ${queries[i]}" "{ ${queries[i]}; } 2>&1 | diff $i.built-in -"
done
