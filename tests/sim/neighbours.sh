#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# What the real tools see beside a client that is stuck in a change, or lives in other namespaces.
# shellcheck source=tests/sim/lib.sh
. "$SOURCE_DIR/tests/sim/lib.sh"

# hold_lock [WRAPPER...] sets $holder.
hold_lock() {
	rm -f held
	background "$@" madlab run --in lab -- "$BUILD_DIR/tests/sim/hold_lock"
	holder=$!
	eventually '[[ -e held ]]'
}

release() { stop_background && eventually 'ctl link leaf/1 up' && is hdr/1 PortInfo.PortState 4; }

fresh --capture "$scratch/c.pcap" --set ndr/1:PortInfo.M_Key=0x12 \
	--set ndr/1:PortInfo.M_KeyProtectBits=2 --set ndr/1:PortInfo.M_KeyLeasePeriod=1
ctl fault leaf/3 flap=10ms
hold_lock
check 'ctl names the holder' 'exits 1 ctl link leaf/1 down' "process $holder is stopped"
check 'and so does --set' '! madlab run --in lab --set hdr/1:speed=edr -- true' "process $holder "
check 'a Set is answered Busy' '! tool ibportstate -e 21 1 disable' 'status 0x1\b'
check 'also by the PMA' '! tool perfquery -e -R 21 1' 'status 0x1\b'
check 'and neither is carried out' 'is hdr/1 PortInfo.PortState 4'
check 'Gets are answered, by routes not yet worked out and with a flap due' \
	'tool smpquery nodedesc 3 && tool perfquery 3 && tool saquery NR 3' 'hdr.*PortXmitData.*NodeRecord'
check 'an M_Key violation counts' '! tool smpquery -t 20 nodedesc 4 && is ndr/1 PortInfo.M_KeyViolations 3'
check "the holder's death frees the lock" 'release && tool ibportstate 21 1 disable && is hdr/1 PortInfo.PortState 1'

fresh
own_pids=(unshare --user --map-current-user --pid --fork --kill-child)
if "${own_pids[@]}" true 2>/dev/null && ! is_sanitizer_build; then
	hold_lock "${own_pids[@]}"
	check 'a waiter with the same pid as the holder dies' \
		'! timeout -s KILL 0.5 "${own_pids[@]}" madlab ctl --in lab link leaf/1 down'
	check 'and the holder keeps the lock, under the pid that it has here' \
		'exits 1 ctl link leaf/1 down' "process $(pgrep -P "$holder") is stopped"
	check 'until it dies' release
else
	skip 'a holder in another PID namespace' 'cannot make one'
fi

# shifted SECONDS COMMAND... runs the command with its monotonic clock that far ahead.
shifted() { unshare --user --map-current-user --time --fork --monotonic="$1" "${@:2}"; }

if shifted 1 true 2>/dev/null; then
	ctl fault leaf/1 errors=1/s
	ctl fault leaf/2 flap=3600s
	check 'a clock that is a day ahead adds no errors' \
		'shifted 86400 madlab run --in lab -- perfquery 21 1' 'SymbolErrorCounter:\.+\d\d?\n'
	check 'and plays no flaps' 'is leaf/2 PortCounters.LinkDownedCounter 1'
	check 'what it starts runs at once for the others' \
		'shifted 86400 madlab ctl --in lab fault leaf/3 errors=1000/s &&
		eventually "ctl get leaf/3 PortCounters.SymbolErrorCounter | grep ^[1-9]"'
	echo '200ms get hdr/1 speed' >script
	for seconds in 86400 -5; do
		check "a script keeps time with a clock $seconds s ahead" \
			"took=\$(milliseconds shifted $seconds timeout 20 madlab ctl --in lab script script) &&
			((took >= 200 && took < 20000))"
		check 'and a timeout comes' \
			"exits 255 shifted $seconds timeout 20 madlab run --in lab -- smpquery -t 50 nodedesc 99"
	done
else
	skip 'a client in another time namespace' 'cannot make one'
fi
