#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# madlab fuzz --server, on a daemon with planted faults and on real ones.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

server=$BUILD_DIR/tests/fuzz/faulty-server

# fuzz FOLDER RUNS DAEMON...
fuzz() {
	madlab fuzz -o "$1" --server --runs "$2" -- "${@:3}"
}

check 'a fault behind a magic number is found' "exits 3 fuzz magic 3000 $server magic" \
	'SIGABRT in faulty_server.c:take_magic.* Set 0x10, [^\n]*data = (00){12}5eedf00d\n.* 1 crash, 0 hangs'
check 'its case replays' "exits 3 madlab fuzz --replay magic/crash-*.case -- $server magic" \
	'reproduced: SIGABRT in faulty_server.c:take_magic'
check 'its capture holds the request' 'madlab dissect -V magic/crash-*.pcap' 'Set'
check 'it passes once the fault is gone' "madlab fuzz --replay magic/crash-*.case -- $server none" \
	'not reproduced'
check 'a second campaign saves nothing twice' "exits 3 fuzz magic 3000 $server magic" \
	'1 crash, 0 hangs \(1 saved before\)' '\.case'

check 'a fault behind a sequence is found, and shrunk to it' \
	"exits 3 fuzz sequence 2000 $server sequence" \
	'take_in_sequence\n +\S+ Set 0x10[^\n]*\n +\S+ Set 0x11[^\n]*\n +\S+ Set 0x12[^\n]*\nmadlab'
check 'a folder replays' "exits 3 madlab fuzz --replay sequence -T junit -- $server sequence" \
	'<failure.*take_in_sequence'

check 'a range is found, though a byte before it must be 0' "exits 3 fuzz range 6000 $server range" \
	'take_range\n[^\n]*data = 000000007c0010'
check 'bytes that a loop compares are found' "exits 3 fuzz password 6000 $server password" \
	'take_password\n[^\n]*data = (00){8}6c6574206d6520696e\n'
check 'a fault behind a count is found' "exits 3 fuzz count 6000 $server count" \
	'take_counted\n +5 requests, and then'

check "a reply to the daemon's own request is changed" "exits 3 fuzz reply 15000 $server reply" \
	'take_node_info\n +the next SubnDirected GetResp NodeInfo, NodeInfo.NumPorts = \d+\n +\S+ Set 0x10'
check 'that case replays' "exits 3 madlab fuzz --replay reply/crash-*.case -- $server reply" \
	'reproduced: SIGABRT in faulty_server.c:take_node_info'
grep -v ' bits at ' reply/crash-*.case >unchanged.case
check 'and passes without the change' "madlab fuzz --replay unchanged.case -- $server reply" \
	'not reproduced'

check 'an RMPP transfer arrives whole' "exits 3 fuzz long 1500 $server long" 'SIGABRT.*RMPPFlags'
check 'dropped requests are no hang' "fuzz none 1000 $server none" ' 0 restarts.* 0 crashes, 0 hangs'
check 'a daemon that exits is started again' "fuzz exit 2000 $server exit" \
	'exited, and is started again[^\n]* Set 0x11\n.* [1-9]\d* restarts.* 0 crashes, 0 hangs'
check 'a daemon that stops answering by choice has no hang' "fuzz standby 2000 $server standby" \
	' [1-9]\d* restarts.* 0 crashes, 0 hangs'
for fault in hang mute thread; do
	check "a hang is found, with its place: $fault" \
		"exits 3 madlab fuzz -o $fault --server --runs 1500 --timeout 0.3 -- $server $fault" \
		'hang \(waiting\) in faulty_server.c:take_for_ever\n +\S+ Set 0x11.* 1 hang'
done

check 'a program that serves nothing is refused' 'exits 1 fuzz true 1 true' \
	'true ended before it served'
check 'so is one whose requests the adapter takes' "exits 1 fuzz adapter 1 $server adapter" \
	'no request reaches .* class 0x4'
echo 'requests: [from nowhere]' >bad.case
check 'a bad request is refused, with its line' \
	"exits 1 madlab fuzz --replay bad.case -- $server none" 'bad.case:1: a request reads like'

if fuzz inside 1 "$server" none 2>&1 | grep -q Landlock; then
	skip 'a daemon writes only in the folder' 'no Landlock'
else
	check 'a daemon writes only in the folder' \
		"fuzz inside 1 sh -c 'touch outside inside/file; exec $server none' && ls . inside" \
		'\bfile\b' outside
fi

# The shell stays the parent of the daemon, which has the pipe open until it ends.
kill_campaign() {
	local pid

	mkfifo alive
	madlab fuzz -o killed --server -- sh -c "$server none; true" 9>alive &
	pid=$!
	exec 8<alive
	until [[ -d killed/requests ]] || ! kill -0 $pid; do sleep 0.05; done
	kill -KILL $pid && timeout 20 cat <&8
}
check "a killed campaign leaves none of the daemon's processes" kill_campaign
check 'and the next one goes on from it' "fuzz killed 100 $server none" ' 0 crashes' warning

check 'ibping -S is served' 'fuzz ping 500 ibping -S' '500 requests.* 0 hangs'
check 'ibsysstat -S, which exits at any long request, gets few' 'fuzz sysstat 6000 ibsysstat -S' \
	'6000 requests[^\n]* \d restarts'
check 'opensm gets real queries' \
	'fuzz sm 3000 opensm; cat sm/requests/*' 'SubnAdm GetTable \w+Record.*ComponentMask'
