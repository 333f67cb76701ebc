#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# madlab timeline tells each kind of event once, in order, and is silent about the rest.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"
export TZ=UTC

# tells NAME LINE...: these are all the lines for c.pcap, each as a pattern for its start.
tells() {
	local lines

	printf -v lines '%s[^\\n]*\\n' "${@:2}"
	check "$1" 'madlab timeline c.pcap | cut -c 26- | tr -s " "' "^$lines\$"
}

# tells_of_links NAME LINE...: the same for the link events alone.
tells_of_links() {
	local lines

	printf -v lines '%s[^\\n]*\\n' "${@:2}"
	check "$1" 'madlab timeline c.pcap | cut -c 26- | tr -s " " | grep ^link-' "^$lines\$"
}

on_fabric c.pcap -f fat-tree:hosts=200 --cold -- 'opensm -o -f /dev/null'
check "a cold start has no line for each port" 'madlab timeline c.pcap | grep -v " trap "' \
	'^[^\n]* heavy-sweep  the manager on "host1" found 2\d\d nodes in [^\n]* Sets\n[^\n]*"host1" takes the subnet as its master, at LID 1\n$'
on_fabric c.pcap -- 'ibnetdiscover; madlab run -n hdr2 -- iblinkinfo; smpquery -D nodeinfo 0; smpquery -D switchinfo 0,1'
tells "discoveries, and whose; a single query is none" \
	'heavy-sweep a program on "ndr1" found 7 nodes' 'heavy-sweep a program on "hdr2" found 7 nodes'
madlab dissect -Y 'MAD.HopCount != 0' -w sniffed.pcap c.pcap && mv sniffed.pcap c.pcap
tells "a sniffer sees no SMP of a node to itself" \
	'heavy-sweep a program on dr:0 found 6 nodes' 'heavy-sweep a program on dr:0 found 6 nodes'
typed '{"DirectedRoute": {"InitialPath": [0, 2, 3]}, "SMInfo": {"SMState": "Master"}}' >c.pcap
tells "a node without a name goes by its path" 'manager dr:0,2,3 is in the state Master'
on_fabric c.pcap -- 'madlab ctl fault hdr1 silent; ibnetdiscover -t 5'
tells "a sweep that misses a node" 'heavy-sweep a program on "ndr1" found 6 nodes [^\n]*; 1 request got no answer'

on_fabric c.pcap -- 'ibnetdiscover; madlab ctl link leaf2/1 down; ibnetdiscover; ibnetdiscover
	madlab ctl link leaf2/1 up; ibnetdiscover'
tells_of_links "a link goes down and comes up" 'link-down "leaf2" port 1 to "hdr1" port 1 is down' \
	'link-up "leaf2" port 1 to "hdr1" port 1 is up'
check "as JSON" 'madlab timeline -T json c.pcap | jq -c "select(.peer_port) | [.event, .name, .port, .peer_name, .since < .time]"' \
	'^\["link-down","leaf2",1,"hdr1",true\]\n\["link-up","leaf2",1,"hdr1",true\]\n$'
on_fabric c.pcap -f torus:dims=3x3 -- "madlab ctl connect switch0-0/20 switch1-1/20; ibnetdiscover
	madlab ctl link switch0-0/20 down; ibnetdiscover; madlab ctl link switch0-0/20 up; ibnetdiscover"
tells_of_links "what both ends show is told once" 'link-down "switch0-0" port 20 to "switch1-1" port 20' \
	'link-up "switch0-0" port 20 to "switch1-1" port 20'
on_fabric c.pcap -f torus:dims=3x3 --cold -- 'madlab ctl connect switch0-0/20 switch1-1/20; opensm -o -f /dev/null
	madlab ctl link switch0-0/20 down; smpquery portinfo $(madlab ctl get switch0-0/0 PortInfo.LID) 20
	madlab ctl link switch0-0/20 up; smpquery portinfo $(madlab ctl get switch1-1/0 PortInfo.LID) 20; ibnetdiscover'
tells_of_links "one end is seen down, and then the other up" 'link-down "switch0-0" port 20' 'link-up "switch1-1" port 20'
on_fabric c.pcap -- 'ibnetdiscover; madlab ctl connect ndr2/1 leaf2/5; ibnetdiscover'
tells_of_links "a cable that is moved" 'link-down "leaf1" port 2 to "ndr2"' 'link-up "leaf2" port 5 to "ndr2"'
on_fabric c.pcap -- 'ibqueryerrors; for state in down up down up; do madlab ctl link leaf2/1 $state; done; ibqueryerrors'
tells_of_links "bounces between two readings" 'link-bounce (?=.*"leaf2" port 1)(?=.*"hdr1" port 1).* LinkDownedCounter 2 higher'
on_fabric c.pcap -- 'ibqueryerrors; madlab ctl link leaf2/1 down; ibqueryerrors'
tells_of_links "a link that stays down is no bounce" 'link-down "leaf2" port 1 to "hdr1" port 1'
on_fabric c.pcap --cold -- 'opensm -o -f /dev/null; madlab ctl link leaf2/1 down; madlab ctl link leaf2/1 up; ibnetdiscover'
tells_of_links "a link that no manager brought back" 'link-bounce "leaf2" port 1 to "hdr1" port 1 is back in Init'
on_fabric c.pcap -- 'ibnetdiscover; madlab ctl link leaf2/1 down; sminfo'
check "a trap" 'madlab timeline c.pcap' 'trap +"leaf2" sent trap 128 \(LinkStateChange\)\n'

on_fabric c.pcap --sm -- 'madlab run -n hdr1 -- opensm -p 9 -s 1 -f /dev/null &
	until madlab timeline c.pcap | grep -q "light-sweep.*hdr1.*times"; do sleep 0.2; done; kill $!; wait'
check "a handover" 'madlab timeline c.pcap' \
	'"hdr1" was sent Handover by "ndr1"\n.*"hdr1" takes the subnet as its master, at LID \d+, from "ndr1"\n'
check "light sweeps in a row are one line" 'madlab timeline c.pcap' \
	'light-sweep  the manager on "hdr1" polled 3 switches, \d+ times in'

# membership TIME LID METHOD [STATUS] prints a request and, with a status, its answer.
membership() {
	local record='"MCMemberRecord":{"MGID":"ff12::1","MLID":49153,"JoinState":1}' answer=GetResp

	[[ $3 == Delete ]] && answer=DeleteResp
	echo "{\"frame\":{\"time\":$1},\"LRH\":{\"SLID\":$2,\"DLID\":1},\"MAD\":{\"Method\":\"$3\",\"TransactionID\":$1$2},$record}"
	[[ $4 ]] || return 0
	echo "{\"frame\":{\"time\":$1},\"LRH\":{\"SLID\":1,\"DLID\":$2},\"MAD\":{\"Method\":\"$answer\",\"TransactionID\":$1$2,\"Status\":$4},$record}"
}

{
	membership 100 5 Set 0
	membership 101 5 Get 0
	membership 102 6 Set 512
	membership 103 7 Set
	membership 104 5 Delete 0
} | madlab encode >c.pcap
tells "joins and leaves" 'join lid:5 joined ff12::1 \(MLID 0xc001\) as FullMember' \
	'join lid:6 asked to join ff12::1, and was refused: \w+' \
	'join lid:7 asked to join ff12::1, and got no answer' 'leave lid:5 left ff12::1'
check "times are local" 'TZ=EAST-2 madlab timeline c.pcap' '^1970-01-01 02:01:40\.000  join'

{
	for lid in {2..101}; do membership 100 "$lid" Set 0; done
	membership 101 200 Set 512
} | madlab encode >c.pcap
check "a burst is folded, but not a failure within it" 'madlab timeline c.pcap' \
	'^([^\n]* joined [^\n]*\n){12}[^\n]*and 88 more, in [^\n]*\n[^\n]*lid:200 asked to join[^\n]*\n$'
check "JSON has each event" 'madlab timeline -T json c.pcap | jq -s length' '^101\n$'

typed '{"NodeInfo":{"NumPorts":1}}' >c.pcap
check "no events" 'madlab timeline c.pcap' '^madlab: no events in 1 MAD\n$'
check "a missing file" 'exits 1 madlab timeline missing' 'missing: No such file'
