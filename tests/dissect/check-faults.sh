#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Each kind of fault is put at a random place, real tools run, and madlab check must name the place
# in one finding. SEED chooses other places.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

RANDOM=${SEED:-1}
# Ports 1 to 4 of a leaf lead to hosts, and 5 to 8 to the spines. The tools run on leaf1's host1.
tree=(-f 'fat-tree:hosts=32,radix=8')

pick() {
	local leaf_number=$((2 + RANDOM % 7)) spine_number=$((1 + RANDOM % 4))

	leaf=leaf$leaf_number spine=spine$spine_number
	port=$((1 + RANDOM % 4)) uplink=$((4 + spine_number))
	host=host$((4 * leaf_number - 4 + port))
	host_link="$leaf/$port $host/1" spine_link="$leaf/$uplink $spine/$leaf_number"
	leaf_lid=$leaf_number first_lid=$((9 + 4 * leaf_number))
}

# Prints each finding's kind, what it cut off, and its subjects as NAME/PORT.
brief() {
	exits 3 madlab check -T json "$@" 2>err | jq -r '[.finding, .cut_off,
		(.subjects[] | "\(.name)/\(.port // 0)")] | join(" ")'
}

# names NAME 'KIND CUT-OFF' PLACES [SOURCE]...: there is just that finding, and it has each place.
names() {
	local place want="^$2" sources=("${@:4}")

	for place in $3; do
		want+="(?=[^\n]* $place\b)"
	done
	check "$1 ($3)" "brief ${sources[*]:-c.pcap}" "${want}[^\n]*\n$"
}

# unplug prints the commands that take a leaf's uplinks down.
unplug() {
	printf "madlab ctl link $leaf/%s down; " 5 6 7 8
}

# ask LID... prints the commands that read their counters.
ask() {
	printf 'perfquery -t 2 %s 1; ' "$@"
}

pick
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; madlab ctl link $leaf/$port down; ibnetdiscover"
names "a host lost between two sweeps" 'link-lost 0' "$host_link"
check "the fields of a finding" 'exits 3 madlab check -T json c.pcap 2>err |
	jq -c "[.severity, .guid, .lid, .name, .port, .first_time < .last_time]"' \
	"^\\[\"error\",\"0x0002c900ab00[0-9a-f]{4}\",$((first_lid + port - 1)),\"$host\",1,true\\]"
pick
on_fabric c.pcap "${tree[@]}" -- "iblinkinfo; madlab ctl link $leaf/$uplink down; iblinkinfo"
names "a lost link that cuts nothing off" 'link-lost 0' "$spine_link"

pick
hosts=$(seq "$first_lid" $((first_lid + 3)) | xargs)
# shellcheck disable=SC2086
questions=$(ask $hosts)
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; $(unplug) $questions ibnetdiscover"
names "an unplugged switch" 'link-lost 4' "$leaf"
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; madlab ctl link $leaf/$port down; ibnetdiscover
	$(unplug | sed 's/;/; ibnetdiscover;/g') true"
names "a switch that is unplugged cable by cable" 'link-lost 4' "$leaf"
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; $(unplug) $(ask "$leaf_lid") $questions true"
names "an unplugged switch, with no later sweep" 'unanswered 4' "$leaf"
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover >before.topo"
on_fabric c.pcap "${tree[@]}" -- "$(unplug) $questions true"
names "an unplugged switch that only a dump describes" 'unanswered 4' "$leaf" c.pcap before.topo
names "with the capture in a pipe" 'unanswered 4' "$leaf" '- <c.pcap' before.topo
pick
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; madlab ctl fault $leaf silent; ibqueryerrors -t 2"
names "a silent switch" 'unanswered 4' "$leaf"
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; madlab ctl fault $leaf silent
	$(ask "$leaf_lid" "$first_lid") true"
names "a silent switch that still forwards" 'unanswered 0' "$leaf"
on_fabric c.pcap "${tree[@]}" -- "madlab ctl fault $host silent; ibnetdiscover -t 2"
names "a host that never answered" 'unanswered 0' "$leaf/$port"
on_fabric c.pcap "${tree[@]}" -- "madlab ctl fault $leaf silent; ibnetdiscover -t 2"
names "a leaf that never answered" 'unanswered 0' "$(echo spine{1..4}/"$leaf_lid")"
on_fabric c.pcap "${tree[@]}" -- "madlab ctl fault spine1 silent; ibnetdiscover -t 2"
names "a spine that never answered" 'unanswered 0' "$(echo leaf{1..8}/5)"
on_fabric c.pcap "${tree[@]}" -- "madlab ctl fault host8 silent; madlab ctl fault host12 silent; ibnetdiscover -t 2"
check "two hosts that never answered are no switch" 'brief c.pcap' '^unanswered [^\n]*leaf2/4\nunanswered [^\n]*leaf3/4\n$'

# shellcheck disable=SC2046
on_fabric c.pcap "${tree[@]}" --cold -- "opensm -o -f /dev/null; madlab ctl link leaf1/$uplink down
	$(ask $(seq 2 44)) ibnetdiscover"
names "a lost link that routes still lead through" 'link-lost 0' "leaf1/$uplink $spine/1"
check "which leaves the switch in reach" 'exits 3 madlab check c.pcap' 'whose routes may lead this way' 'was lost'

pick
bounce="madlab ctl link $leaf/$uplink down; madlab ctl link $leaf/$uplink up"
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; for i in 1 2; do ${bounce/;/; ibnetdiscover;}; ibnetdiscover; done"
names "a flap, by port states" 'link-flap 0' "$spine_link"
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; for i in 1 2; do ${bounce/;/; ibnetdiscover;}; ibnetdiscover; done
	madlab ctl link $leaf/$uplink down; ibportstate $leaf_lid $uplink arm"
check "a state that a flapping port refuses is no second fault" \
	'madlab dissect -Y "MAD.Status == InvalidValue" c.pcap && brief c.pcap' 'PortInfo[^\n]*\nlink-flap [^\n]*\n$'
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; $bounce; $bounce; $bounce; ibaddr"
names "a flap, by traps" 'link-flap 0' "$leaf $spine"
on_fabric c.pcap "${tree[@]}" -- "ibqueryerrors; $bounce; $bounce; ibqueryerrors"
names "a flap, by LinkDownedCounter" 'link-flap 0' "$spine_link"
plug=$(unplug | sed 's/ down/ up/g')
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; for i in 1 2 3; do madlab ctl link $leaf/\$i down
	smpquery -t 2 -D nodeinfo 0,1,5,$leaf_lid,\$i; done; ibnetdiscover
	for i in 1 2 3; do madlab ctl link $leaf/\$i up; done; ibnetdiscover"
names "requests that a switch lost as it restarted" 'unanswered 0' "$leaf/1"
on_fabric c.pcap "${tree[@]}" --cold -- "opensm -o -f /dev/null; $(unplug)
	for i in 1 2 3 4; do smpquery -t 2 -D portinfo 0,1,5,$leaf_lid \$i; done; $plug ibnetdiscover"
check "those to the switch itself" 'exits 3 madlab check c.pcap 2>err' \
	'^unanswered: [^\n]*: 4 requests [^\n]* while a link was down that has come back[^\n]*\n$'
on_fabric c.pcap "${tree[@]}" --cold -- "opensm -o -f /dev/null; madlab ctl fault $spine silent
	ibnetdiscover -t 2; $bounce; ibnetdiscover -t 2; ibnetdiscover -t 2"
names "a switch that hangs, and has a link reset" 'unanswered 0' "$spine"
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; for i in 1 2; do $(unplug) ibnetdiscover; $plug ibnetdiscover; done"
names "a switch that keeps restarting" 'link-flap 4' "$leaf"

pick
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; madlab ctl fault $leaf/$port drop=0.3
	for i in \$(seq 40); do $(ask $((first_lid + port - 1)) "$leaf_lid") done"
names "a host's lossy link" 'lossy-link 0' "$host_link"
on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; madlab ctl fault $leaf/$uplink drop=0.3
	for i in \$(seq 8); do ibnetdiscover -t 2; smpquery -t 2 -D ni 0,1,$uplink,$leaf_lid,$port; done"
names "a lossy link between switches" 'lossy-link 0' "$spine_link"
pick
on_fabric c.pcap "${tree[@]}" -- "madlab ctl fault $host delay=100ms; ibnetdiscover"
names "a slow node" 'slow-node 0' "$host"

# Faults that stand show in a capture, and in each other source that has the values.
stands() {
	rm -f c.pcap
	madlab run --capture c.pcap "${tree[@]}" -- sh -c "madlab ctl $1; ibqueryerrors >/dev/null
		ibnetdiscover >c.topo; iblinkinfo >c.links; madlab snapshot >c.yaml" 2>/dev/null
}
pick
stands "set $leaf/$port PortCounters.SymbolErrorCounter=65535"
for source in c.pcap c.yaml; do
	names "a saturated counter in $source" 'saturated-counter 0' "$leaf/$port" "$source"
done
pick
stands "fault $leaf/$uplink degrade=edr"
for source in c.pcap c.topo c.links c.yaml; do
	names "a slow link in $source" 'slow-link 0' "$spine_link" "$source"
done
pick
stands "set $host/1 mtu=1024"
for source in c.pcap c.yaml; do
	names "a small MTU in $source" 'mtu 0' "$host_link" "$source"
done
pick
stands "set $leaf/$uplink PortInfo.NeighborMTU=2048"
names "ends that disagree about the MTU" 'mtu 0' "$spine_link"
pick
stands "set $host/1 PortInfo.MasterSMLID=$leaf_lid"
names "a wrong MasterSMLID" 'wrong-master 0' "$host/1"
pick
stands "set $host/1 PortInfo.LID=14"
for source in c.topo c.links; do
	names "a duplicate LID in $source" 'duplicate-lid 0' "$host host2" "$source"
done

pick
madlab run "${tree[@]}" -- sh -c "ibnetdiscover >c.topo; dump_fts >c.fts"
awk -v leaf="($leaf)" -v lid="$(printf 0x%04x 14)" '/^Unicast/ { here = index($0, leaf) }
	here && $1 == lid { sub(/ 00[5-8] /, " 001 ") } 1' c.fts >wrong.fts
names "a wrong route" 'unreachable 0' "$leaf/1" c.topo wrong.fts
echo "$(printf '0x0002c900ab%04x00' "$leaf_lid") rack7" >names.map
check "under a name from the map" 'exits 3 madlab check --node-name-map names.map c.topo wrong.fts' \
	'^unreachable: rack7 sends'
check "which the drawing has too" 'exits 3 madlab check -T html --node-name-map names.map c.topo wrong.fts' \
	'<title>rack7\n' "<title>$leaf\n"
names "with the tables in a pipe" 'unreachable 0' "$leaf/1" c.topo '- <wrong.fts'
madlab run "${tree[@]}" -f wrong.fts --capture routes.pcap -- dump_fts >/dev/null
names "a wrong route in a capture" 'unreachable 0' "$leaf/1" routes.pcap
on_fabric hole.pcap "${tree[@]}" -- "madlab ctl set $leaf 'LinearForwardingTable.Port[$first_lid]=255'
	$(ask "$first_lid") dump_fts"
names "a black hole, and the request that it swallowed" 'unreachable 0' "$leaf" hole.pcap
names "and from a pipe" 'unreachable 0' "$leaf/1" '- <routes.pcap'
on_fabric c.pcap "${tree[@]}" -- dump_fts
on_fabric two.pcap "${tree[@]}" -- "dump_fts; madlab run -n $host -- sh -c 'smpquery -D portinfo 0
	smpquery -D nodedesc 0,1; smpquery -D nodeinfo 0,1; ibroute -D 0,1'"
check "a program on another host, which does not say where it is, changes nothing" \
	'madlab diff c.pcap two.pcap && madlab routes two.pcap && madlab check two.pcap' 'no findings'
on_fabric c.pcap -f torus:dims=6x6 --cold -- 'opensm -o -R minhop -f /dev/null'
check "a credit loop" 'brief c.pcap' '^credit-loop 0( switch\d-\d/\d){4,}\n$'

pick
on_fabric c.pcap "${tree[@]}" -- "madlab ctl fault spine1/1 degrade=edr; ibnetdiscover; $(unplug) ibnetdiscover"
check "the worst comes first" 'brief c.pcap' '^link-lost [^\n]*\nslow-link '
check "a filter keeps the findings that have a frame that matches" \
	'brief -Y "PortInfo.PortState == Down" c.pcap' '^link-lost [^\n]*\n$'
check "and hides nothing from the checks" 'brief -Y "PortInfo.LinkSpeedExtActive == EDR" c.pcap' "^slow-link 0[^\n]* spine1/1[^\n]*\n$"
check "a filter that is wrong" 'exits 1 madlab check -Y Nonsense c.pcap' Nonsense
check "stats counts what matches" 'madlab stats -T json -Y NodeDescription c.pcap | jq -c "[.mads, .unanswered]"' '^\[166,0\]'
