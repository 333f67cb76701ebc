#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# ctl reset, and --sm with options, as a test suite uses them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >net.yaml <<'END'
nodes:
  a: {lid: 40, PortCounters.SymbolErrorCounter: 7}
  b: {lid: 52}
  c: {lid: 56}
  leaf[1-2]: {device: quantum-2}
  spine[1-2]: {device: quantum-2}
links:
  - a/1 -- leaf1/1
  - b/1 -- leaf2/1
  - c/1 -- leaf2/2
  - leaf[1-2]/5 -- spine1/[1-2]
  - leaf[1-2]/6 -- spine2/[1-2]
END

start() {
	lab=$1
	madlab up "$lab" -f net.yaml "${@:2}"
}

state() {
	tool sh -c 'ibnetdiscover | grep -v generated && iblinkinfo && dump_fts &&
		smpquery pkeys 52 && smpquery portinfo 52 && perfquery 40 | grep -v "Data\|Pkts"'
}

ruin() {
	ctl script /dev/stdin <<'END'
0s traffic a b 900Gb/s
0s traffic leaf1/1 1Gb/s
0s fault a/1 errors=1000000/s
0s set a/1 PortCounters.PortRcvErrors=9
0s set b/1 speed=edr P_KeyTable.P_Key[3]=0x8123
0s set b NodeDescription.NodeString=other
0s set c device=connectx-5 PortInfo.LID=30
0s connect c/1 leaf1/9
0s link leaf1/5 down
0s fault leaf2/6 flap=1h degrade=1x
0s set leaf1 LinearForwardingTable.Port[52]=3
0s fault spine1 silent
END
}

same_after_reset() {
	state >before && ruin && ! state 2>&1 | cmp -s - before && ctl reset && state >after &&
		diff before after && cat after
}

# The bytes that the fabric has allocated, to within the step by which its file grows.
size() {
	tool sh -c 'stat -c %s "$MADLAB_FABRIC/fabric"'
}

check 'reset undoes every kind of change' 'start plain && same_after_reset' 'SymbolErrorCounter:\.+7\n'
check 'counters start again' 'ctl reset && ctl get leaf1/1 PortCounters.PortXmitPkts' '^0\n$'
check 'the same changes can be made again' 'same_after_reset' '4xNDR'
check 'the fabric does not grow' 'before=$(size) &&
	for i in {1..600}; do
		printf "0s %s\n" "set b/1 P_KeyTable.P_Key[3]=1 PortCounters.PortRcvErrors=1" \
			"set leaf1 LinearForwardingTable.Port[52]=3" "fault a silent" "traffic a b 1Gb/s" reset
	done >rounds && ctl script rounds && ((before > 0 && $(size) == before))'
check 'a program stays attached' 'tool bash -c "exec 3</sys/class/infiniband/mlx5_0/ports/1/state &&
	madlab ctl link a/1 down && madlab ctl reset && cat <&3"' ACTIVE
check 'the built-in manager comes back once opensm has gone' \
	'tool opensm -o -f /dev/null && ctl reset && tool sminfo && same_after_reset' SMINFO_MASTER
check 'a cold fabric goes cold again' \
	'start cold --cold && tool opensm -o -f /dev/null && ctl reset && tool ibstat' 'Initializing.*Base lid: 0'
check '--set is part of the start' \
	'madlab run -f net.yaml --set b/1:speed=edr -- sh -c "madlab ctl set b/1 speed=fdr &&
		madlab ctl reset && madlab ctl get b/1 speed"' '^edr\n$'

check '--sm keeps the LIDs of the file' 'start managed --sm && ctl get c PortInfo.LID' '^56\n$'
check 'reset under --sm' 'same_after_reset && tool sminfo' SMINFO_MASTER
check 'more often than opensm heeds traps' 'for i in {1..12}; do
	ctl link leaf1/5 down && ctl reset || break; done && ((i == 12)) && state | diff before - && cat before' 4xNDR
madlab down managed

start joined --cold
background madlab run --in joined -n b -- opensm -s 1 -f /dev/null
check 'reset under an opensm of the user' 'eventually "tool smpquery nodedesc 2 && ! tool iblinkinfo | grep -E \"Init|Armed\"" &&
	ctl link leaf1/5 down && ctl link c/1 down && ctl reset && ctl get c PortInfo.PortState && tool sminfo' \
	'^4\n.*SMINFO_MASTER'
stop_background

echo 'Default=0x7fff : ALL=full; blue=0x12 : ALL=full;' >'my partitions'
check '--sm-args gives partitions, by a relative path' \
	'start blue --sm --sm-args "-P \"my partitions\"" && tool smpquery pkeys 52' 0x8012
check 'which a reset from another folder keeps' '(cd / && ctl reset) && tool smpquery pkeys 52' 0x8012
madlab down blue
check 'and an engine' 'madlab run -f fat-tree:hosts=32,radix=8 --sm --sm-args "-R ftree" -- \
	sh -c "cat \$MADLAB_FABRIC/opensm.log"' 'ftree tables configured'
printf 'qos TRUE\nqos_sl2vl 3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3\n' >qos.conf
check 'and QoS' 'madlab run -f net.yaml --sm --sm-args "-F qos.conf" -- smpquery sl2vl 52' '(\| 3){16}'
sed 's/{lid/{lmc: 2, lid/' net.yaml >lmc.yaml
check '--sm keeps the LMC' 'madlab run -f lmc.yaml --sm -- smpquery nodedesc 59' '\.c\n'
check 'an open quote' 'exits 125 madlab run --sm --sm-args "-P \"x" -- true' 'open quote'
check 'an option that opensm lacks' 'exits 125 madlab run --sm --sm-args --bogus -- true' 'bogus'
check '--sm-args alone' 'exits 125 madlab run --sm-args -Q -- true' 'needs --sm'
check 'a file that is not there' 'exits 125 madlab run --sm --sm-args "-P nofile" -- true' 'nofile: No such'
check 'an engine that is not there' 'madlab run --sm --sm-args "-R bogus" -- true' "routing engine 'bogus'"
