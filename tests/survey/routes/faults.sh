#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Each kind of broken route is one cause, and what the sources lack is no fault.
# shellcheck source=tests/survey/routes/lib.sh
. "$SOURCE_DIR/tests/survey/routes/lib.sh"

# Four leaves, with hosts on ports 1 and 2, and spine1 and spine2 on ports 3 and 4.
tree=fat-tree:hosts=8,radix=4
route good $tree

# broken SWITCH HOST ENTRY... analyses a copy of the tables with those entries changed.
broken() {
	rm -rf bad && cp -r good bad || return
	while (($#)); do
		set_route bad "$1" "$2" "$3"
		shift 3
	done
	exits 3 routes_of bad
}

second_cause='\nunreachable: .*\nunreachable: '
check 'sound tables' 'routes_of good' '56 reachable, 0 unreachable\nCredit loops: none.* 2 +8\n +4 +48\n'
check 'a black hole' 'broken leaf1 host7 UNREACHABLE leaf1 host8 UNREACHABLE' \
	' 4 unreachable\nunreachable: leaf1 has no route to LID \d+ \(host.\) and 1 more; 4 paths' "$second_cause"
check 'is where a trace ends' 'exits 3 routes_of bad --from host1 --to host8' \
	'host1 port 1 -> leaf1 port 1\nunreachable: leaf1 has no route'
check 'and has fields in JSON' 'exits 3 routes_of bad -T json | jq -c ".unreachable[] | [.cause, .at.name, .paths]"' \
	'^\["no-route","leaf1",4\]\n$'
check 'a LID that most switches lack' \
	'broken leaf1 host8 UNREACHABLE leaf2 host8 UNREACHABLE leaf3 host8 UNREACHABLE' \
	'most switches have no route to LID \d+ \(host8\); 6 paths' "$second_cause"
check 'the wrong host' 'broken leaf4 host8 1' 'leaf4 sends .* to port 1, which leads to host7 port 1; 7 paths'
check 'a port that is not there' 'broken leaf1 host8 9' 'to port 9, which it does not have; 2 paths'
check 'a forwarding loop' 'broken leaf1 host8 3 spine1 host8 1' \
	'forwarding loop .*(leaf1 port 3 -> spine1 port 1|spine1 port 1 -> leaf1 port 3)' "$second_cause"
check 'which a trace goes round once' 'exits 3 routes_of bad --from host1 --to host8' \
	'spine1 port 1 -> leaf1 port 3\nunreachable: a forwarding loop'
check 'a credit loop that detours close' \
	'broken leaf1 host5 3 spine1 host5 2 leaf2 host5 4 spine2 host5 3 \
		leaf2 host7 4 spine2 host7 1 leaf1 host7 3 spine1 host7 4' \
	' 0 unreachable\ncredit-loop: these 4 links'

madlab run -f $tree -- sh -c 'ibnetdiscover >tree.topo; dump_fts >tree.fts; ibtracert 7 14 >tracert.txt'
check 'a trace crosses the ports that ibtracert shows' \
	'diff <(sed -n "s/^\[\([0-9]*\)\] -> .*}\[\([0-9]*\)\].*/\1 \2/p" tracert.txt) \
		<(madlab routes -T json --from 7 --to 14 tree.topo tree.fts | jq -r ".links[] | \"\(.from.port) \(.to.port)\"") &&
	madlab routes --from 7 --to 14 tree.topo tree.fts' 'Reached in 4 hops'
check 'and may start at a switch' 'madlab routes --from leaf1 --to host8 tree.topo tree.fts' 'Reached in 3 hops'
check 'cables alone' 'exits 1 madlab routes tree.topo' 'no forwarding table'
check 'an unknown node' 'exits 1 madlab routes --from nobody --to host1 tree.topo tree.fts' "'nobody'"

madlab run -f $tree --capture part.pcap -- sh -c 'ibnetdiscover; ibroute -D 0,1' >/dev/null
check 'missing tables are unknown' 'madlab routes part.pcap' '2 reachable, 0 unreachable, 54 unknown'

madlab run -f $tree --capture top.pcap -- sh -c 'ibnetdiscover; dump_fts
	madlab ctl set leaf2 SwitchInfo.LinearFDBTop=0; ibnetdiscover' >/dev/null
check 'no LID above LinearFDBTop has a route' 'exits 3 madlab routes top.pcap' 'leaf2 has no route' "$second_cause"

route lmc $tree -l 2
check 'each LID of a port is a path' 'madlab routes lmc/sweep.pcap' '56 reachable.* 2 +32\n +4 +192\n'
check 'and has a trace' 'madlab routes --from host1 --to host8 lmc/sweep.pcap | grep -c Reached' '^4\n'
check 'of which lid:N picks one' 'lid=$(madlab routes -T json --from host1 --to host8 lmc/sweep.pcap | jq -s .[2].dlid) &&
	madlab routes --from host1 --to "lid:$lid" lmc/sweep.pcap | grep -c Reached' '^1\n'
check 'the tables tell the LMC that the dumps leave out' 'routes_of lmc' ' 2 +32\n +4 +192\n'
