#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# record, under run. What it writes is compared with the simulator's own capture, through tshark.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# packets FILE [FIELD]... prints one line for each packet.
packets() {
	local fields=(mad.transactionid mad.mgmtclass mad.method mad.attributeid "${@:2}")

	tshark -r "$1" -T fields "${fields[@]/#/-einfiniband.}" 2>/dev/null
}

# matches_wire COMMAND [FIELD]...
matches_wire() {
	madlab run --capture wire.pcap -- madlab record -w tool.pcap -- sh -c "$1" >/dev/null &&
		packets tool.pcap "${@:2}" | sort >tool.txt &&
		packets wire.pcap "${@:2}" | sort | diff - tool.txt && wc -l <tool.txt
}

# Prints the TIDs that do not occur exactly twice, traps apart, and then the number of packets.
unpaired() {
	packets "$1" | grep -vP '\t0x0[57]\t' | cut -f 1 | sort | uniq -c | grep -v '^ *2 '
	packets "$1" | wc -l
}

check 'directed routes' 'matches_wire ibnetdiscover lrh.slid lrh.dlid portinfo.lid' '^[1-9]\d+\n$'
check 'LID routes and QP1' \
	'matches_wire "smpquery nodedesc 2; perfquery 2 1" lrh.slid lrh.dlid bth.destqp bth.p_key' '^([6-9])\n$'
check 'a long message is segments and ACKs' \
	'matches_wire "saquery NR" lrh.slid lrh.dlid rmpp.rmpptype rmpp.segmentnumber rmpp.payloadlength' '^([6-9]|\d\d+)\n$'
check 'a timeout is a request alone' 'matches_wire "smpquery -t 10 nodeinfo 999 2>/dev/null; true" lrh.dlid' '^[1-9]\n$'
check 'processes at the same time' \
	'madlab run -- madlab record -w many.pcap -- sh -c "for i in 1 2 3 4; do ibnetdiscover & done >/dev/null; wait" &&
	 unpaired many.pcap' '^[1-9]\d+\n$'
check 'the threads of opensm' \
	'madlab run --cold -- madlab record -w sm.pcap -- opensm -o -f stdout >/dev/null && unpaired sm.pcap' '^[1-9]\d\d+\n$'
check 'a pipe' 'madlab run -- madlab record -w - -- ibnetdiscover 2>/dev/null | cat >piped.pcap && unpaired piped.pcap' '^[1-9]\d+\n$'
check 'outside run' 'madlab record -w outer.pcap -- madlab run -- smpquery nodeinfo 1 >/dev/null && unpaired outer.pcap' '^2\n$'
check 'it only observes' \
	'madlab run -- iblinkinfo >links && madlab run -- madlab record -w x.pcap -- iblinkinfo | diff links - && cat links' Active
check 'the status is that of the command' 'exits 7 madlab record -w none.pcap -- sh -c "exit 7" && wc -c <none.pcap' '^24\n'
check 'a capture that cannot be made stops it' 'exits 1 madlab record -w no/such.pcap -- echo ran' 'no/such.pcap' 'ran'
check 'it needs -w and a command' 'exits 2 madlab record -- true && exits 2 madlab record -w x.pcap'
