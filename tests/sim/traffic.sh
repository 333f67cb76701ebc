#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Traffic between nodes, and faults that are limited to one kind of SMP.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >net.yaml <<'END'
nodes:
  a: {lid: 11}
  b: {lid: 12}
  c: {lid: 13}
  leaf[1-2]: {device: quantum-2}
  spine[1-2]: {device: quantum-2}
links:
  - a/1 -- leaf1/1
  - b/1 -- leaf1/2
  - c/1 -- leaf2/1
  - leaf[1-2]/5 -- spine1/[1-2]
  - leaf[1-2]/6 -- spine2/[1-2]
END
ports=(a/1 b/1 c/1 leaf1/{1,2,5,6} spine{1,2}/{1,2} leaf2/{1,5,6})

counts() {
	local port

	for port in "${ports[@]}"; do
		echo "0s get $port PortCountersExtended.$1"
	done | ctl script /dev/stdin
}

# climbing COUNTER prints the ports on which it climbs by more than MADs account for.
climbing() {
	counts "$1" >first && sleep 0.01 && counts "$1" >second && [[ -s second ]] &&
		printf '%s\n' "${ports[@]}" | paste - first second |
		awk '$3 - $2 > 100000 { printf "%s ", $1 } END { print "" }'
}

# The ports by which ibtracert leaves each node on the way from a to c.
traced() {
	tool ibtracert 11 13 | awk -F '[]["]' '/^\[/ { printf "%s/%s ", node, $2 } { node = $(NF - 1) }
		END { print "" }'
}

follows_route() {
	[[ $(climbing PortXmitData) == "$(traced)" ]] && traced
}

reroute() {
	local old

	read -r _ old _ < <(traced) && ctl link "$old" down && eventually follows_route &&
		follows_route
}

whole_route='^a/1 leaf1/[56] spine[12]/2 leaf2/1 \n$'

lab=plain
madlab up plain -f net.yaml
check 'traffic loads the links that ibtracert names' 'ctl traffic a c 300Gb/s && follows_route' "$whole_route"
check 'and the ports that receive' 'climbing PortRcvData' '^c/1 leaf1/1 spine[12]/1 leaf2/[56] \n$'
check 'nothing waits on a link with room' 'climbing PortXmitWait' '^\n$'
check 'it follows a new route' reroute "$whole_route"
check 'an overfull link waits' 'ctl traffic b c 300Gb/s && climbing PortXmitWait' '^leaf1/[56] .*\n$' 'a/1|b/1'
check 'as perfquery shows' 'tool perfquery -a "$(ctl get leaf1 PortInfo.LID)"' 'PortXmitWait:\.+[1-9]'
check 'none ends one flow' 'ctl traffic b c none && climbing PortXmitWait && follows_route' '^\na/1'
check 'a flow with no route stops' 'ctl link c/1 down && climbing PortXmitData' '^\n$'
check 'and resumes' 'ctl link c/1 up && follows_route' "$whole_route"
check 'a forwarding loop carries nothing' 'ctl set leaf2 "LinearForwardingTable.Port[13]=5" &&
	climbing PortXmitData' '^\n$'
check 'one port can be overfull too' 'ctl reset && ctl traffic a/1 1000Gb/s && climbing PortXmitWait' '^a/1 \n$'
check 'a switch stays within the rate of its links' 'ctl reset && ctl traffic a c 400Gb/s &&
	ctl traffic b c 400Gb/s && sleep 0.2 && ctl link c/1 down && counts PortXmitData |
	awk "{ n[NR] = \$1 } END { exit !(n[2] > 0 && n[1] + n[2] < 1.001 * n[12]) }"'
check "a script's flows take effect when it ends" 'ctl reset &&
	printf "0s traffic %s c 300Gb/s\n" a b | ctl script /dev/stdin && climbing PortXmitWait' '^leaf1/[56] '
check 'and before it waits' 'ctl reset && printf "%s\n" "0s traffic a c 300Gb/s" "500ms traffic a c none" |
	ctl script /dev/stdin && ctl get a/1 PortCountersExtended.PortXmitData' '^\d{4,}\n'
check 'traffic to itself' 'exits 1 ctl traffic a a/1 1Gb/s' 'crosses no link'

ctl reset
check 'a fault for LID-routed SMPs' 'ctl fault b silent smp=lid && ! tool smpquery -t 5 nodedesc 12 &&
	tool smpquery -D nodedesc 0,1,2 && tool perfquery 12' '\.b\n.*SymbolError'
check 'one for directed SMPs is another' 'ctl fault b smp=directed silent && ctl fault b smp=lid none &&
	! tool smpquery -t 5 -D nodedesc 0,1,2 && tool smpquery nodedesc 12' '\.b\n'
check 'none ends both' 'ctl fault b none && tool smpquery -D nodedesc 0,1,2' '\.b\n'
check 'on a link' 'ctl fault leaf1/2 smp=directed silent && ! tool smpquery -t 5 -D nodedesc 0,1,2 &&
	tool smpquery nodedesc 12' '\.b\n'
check 'a wrong kind' 'exits 1 ctl fault b smp=both silent' 'lid or directed'

lab=managed
madlab up managed -f net.yaml --sm
check 'traffic follows the routes of opensm' 'ctl traffic a c 100Gb/s && follows_route >/dev/null && reroute' \
	"$whole_route"
madlab down managed
