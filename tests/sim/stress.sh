#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# No client, however it ends or stalls, can wedge a fabric or tear its capture.
# shellcheck source=tests/sim/lib.sh
. "$SOURCE_DIR/tests/sim/lib.sh"
capture=$scratch/c.pcap

stress() { tool "$BUILD_DIR/tests/sim/stress" "$@" >completed; }

ends_agree() {
	local port=0 host

	for host in hdr ndr xdr fdr10; do
		port=$((port + 1))
		[[ $(ctl get $host/1 PortInfo.LinkSpeedExtActive PortInfo.LinkSpeedActive) == \
			"$(ctl get leaf/$port PortInfo.LinkSpeedExtActive PortInfo.LinkSpeedActive)" ]] &&
			((($(ctl get $host/1 PortInfo.PortState) == 1) == ($(ctl get leaf/$port PortInfo.PortState) == 1))) ||
			return
	done
}

all_come_back() {
	local port

	for port in 1 2 3 4; do
		tool ibportstate -D 0,1,10 $port enable >/dev/null || return
	done
	eventually '[[ $(tool iblinkinfo | grep -c Active/) == 14 ]]'
}

capture_holds_all() {
	madlab dissect -T fields -e frame.number -Y 'SMP.M_Key == 0x5712e55 && MAD.Method == 0x81' \
		"$capture" >replies && (($(wc -l <replies) >= $(<completed)))
}

aftermath() {
	check "$1: the fabric answers" 'tool smpquery -D nodedesc 0,1,10' leaf
	check "$1: the ends of each link agree" ends_agree
	check "$1: the capture holds every completed exchange" capture_holds_all
}

fresh --capture "$capture"
start_opensm manager -s 1
check '200 clients beside opensm and a flapping link' \
	'subnet_up && ctl fault leaf/2 flap=20ms && stress crowd 200 20 && ctl fault leaf/2 none && cat completed' '^8000\n'
aftermath crowd
check 'opensm brings every link back' all_come_back

fresh --capture "$capture"
check '1,000 kills' 'stress kill 1000 1 && cat completed' '^[1-9]\d*\n'
aftermath kills
check 'dead clients leave no pile of inboxes' 'test -s completed && (($(find "$scratch" -name "inbox-*" | wc -l) < 10))'
check 'the built-in manager brings every link back' all_come_back

fresh --capture "$capture"
check 'a stopped client stalls no reader' 'stress stop 200 1 && cat completed' '^[1-9]\d*\n'
aftermath stops

fresh --capture "$capture"
check 'threads' 'stress threads 8 500 && cat completed' '^8000\n'
aftermath threads
