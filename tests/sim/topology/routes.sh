#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Several sources for one fabric, and the routes that they lay over the built-in ones.

# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"

cat >lab.yaml <<'END'
nodes:
  host[1-4]: {lid: 1}
  leaf[1-2]: {device: quantum-2, lid: 11}
links:
  - host[1-4]/1 -- leaf[1-2]/[1-2]
  - leaf1/[33-34] -- leaf2/[33-34]
END
with_routes() { cat lab.yaml && echo "routes: $1"; }
with_routes '{leaf1: {34: 3, none: 4}}' >hole.yaml
tables() { on "$1" dump_fts | grep -a '^0x' | sort; }
both() { timeout 300 madlab run -f "$1" -f "$2" -- "${@:3}"; }

check 'a route lies over the built-in ones' 'on hole.yaml ibroute 11' \
	'0x0001 001.*0x0003 034.*0x000c 03' '0x0004 0'
check 'ibtracert follows it' 'on hole.yaml ibtracert 1 3' '\[34\] -> switch'
check 'a black hole swallows what is sent to its LID' \
	'on lab.yaml smpquery nd 4 && ! on hole.yaml smpquery -t 20 nd 4' '^[^\n]*host4\n.*failed'
check 'a directed path passes it' 'on hole.yaml smpquery -D nd 0,1,33,2' host4
check 'the manager routes anew after a change' \
	'on hole.yaml sh -c "madlab ctl link leaf1/34 down && smpquery nd 4 && smpquery nd 3"' 'host4.*host3'
check 'but not after a link has only trained again' \
	'on hole.yaml sh -c "madlab ctl set leaf1/34 speed=hdr && ibroute 11"' '0x0003 034' '0x0004 0'
check 'a cold switch has no routes' \
	'madlab run --cold -f hole.yaml -- madlab ctl show yaml' links: routes:
check 'runs of LIDs' 'with_routes "{leaf1: {2: 101-105/2, 1: [0x64, 102 106-108]}}" | tee runs.yaml |
	madlab run -f - -- madlab ctl show yaml' 'routes:\n  leaf1:\n    1: 100 102 106-108\n    2: 101-105/2\n$'
check 'a route to a LID that nobody has' 'on runs.yaml ibroute 11' '0x0067 002'
check 'show yaml keeps them' 'shown hole.yaml >shown.yaml && same tables hole.yaml shown.yaml'
check 'snapshot --routes keeps them' \
	'on hole.yaml madlab snapshot --routes --no-counters >taken.yaml && same tables hole.yaml taken.yaml'
check 'a snapshot without it has none' 'on lab.yaml madlab snapshot' links: routes:
check "a snapshot keeps opensm's routes, over several blocks" \
	'madlab run --sm -f fat-tree:hosts=80,radix=16 -- \
		sh -c "madlab snapshot --routes >tree.yaml && dump_fts >tree.fts" &&
	grep -aq ^0x0050 tree.fts && diff <(grep -a ^0x tree.fts | sort) <(tables tree.yaml) && madlab diff tree.{fts,yaml}'

check 'the tools dump the fabric' 'madlab run -f hole.yaml --capture hole.pcap -- \
	sh -c "dump_fts >hole.fts && ibnetdiscover >hole.topo && iblinkinfo >hole.links" && test -s hole.fts'
for cables in lab.yaml hole.topo hole.links hole.pcap; do
	check "tables lie over $cables" "both $cables hole.fts ibroute 11" '0x0003 034' '0x0004 0'
done
check 'the order does not matter' 'both hole.fts <(gzip <hole.topo) ibroute 11' '0x0003 034' '0x0004 0'
check 'a capture holds routes itself' 'on hole.pcap ibroute 11' '0x0003 034' '0x0004 0'
check 'tables alone are refused' 'exits 125 on hole.fts true' '^madlab: hole.fts: forwarding tables hold no cables'
check 'so are those of another fabric' 'exits 125 both "$zoo" hole.fts true' 'no table is of a switch of the fabric'
check 'a capture may not replace any source' \
	'exits 125 madlab run -f lab.yaml -f hole.fts --capture hole.fts -- true && head -1 hole.fts' Unicast
check 'a dump gives a plan its LIDs and rates' \
	'sed "s/lid: 11/lid: 21, speed: hdr/" lab.yaml >now.yaml && plain now.yaml >now.topo &&
	both lab.yaml now.topo ibnetdiscover' '"leaf1" lid 21 4xHDR'

cat >fan.yaml <<'END'
- {attribute: Fan, class: Mlnx, id: 0x7001, size: 4, source: a test, fields: [{name: Speed, at: 0, bits: 16}]}
END
cat >odd.yaml <<'END'
schemas: [fan.yaml]
nodes:
  host[1-2]: {host: server, device-name: 'mlx5_[7-8]', PortCounters.SymbolErrorCounter: 5}
  leaf: {device: quantum-2, Fan.Speed: 900}
ports:
  leaf/2: {fec: rs-528, PortInfo.VLHighLimit: 3}
links: ['host[1-2]/1 -- leaf/[1-2]']
END
odd_values() {
	madlab run "$@" -- sh -ec 'madlab ctl get host1 PortCounters.SymbolErrorCounter host device-name
		madlab ctl get leaf/2 fec PortInfo.VLHighLimit Fan.Speed' | xargs
}
check 'a merged fabric file keeps its hosts, FEC modes, raw fields and schemas' 'plain odd.yaml >odd.topo &&
	odd_values -f odd.yaml -f odd.topo && odd_values -f odd.topo -f odd.yaml -f odd.yaml' \
	'^(5 server mlx5_7 rs-528 3 900\n){2}$'
check 'but a newer source of a whole attribute wins' \
	'madlab run -f odd.yaml --set host1:PortCounters.SymbolErrorCounter=8 --capture odd.pcap -- madlab snapshot >/dev/null &&
	odd_values -f odd.yaml -f odd.pcap' '^8 server mlx5_7 rs-528 3 900\n$'
check 'a shown file may move, alone or with its schemas' 'mkdir moved && shown odd.yaml >moved/odd.yaml &&
	odd_values -f moved/odd.yaml && mv fan.yaml moved && odd_values -f moved/odd.yaml' '^(5 [^\n]* 900\n){2}$'

cat >own.yaml <<'END'
devices:
  tuned: {like: connectx-7, driver: tuned, PortInfo.VLCap: VL0}
nodes: {a: tuned, b: connectx-7, roce: netxtreme, leaf: quantum-2}
links: [a/1 -- leaf/1, b/1 -- leaf/2]
END
devices() {
	madlab run "$@" -- madlab ctl show json | jq -r '[.nodes[].device] | sort | join(" ")'
}
check 'a merged fabric file keeps its devices' 'plain own.yaml >own.topo &&
	madlab run -f own.yaml --capture own.pcap -- ibnetdiscover >/dev/null &&
	devices -f own.yaml -f own.topo && devices -f own.topo -f own.yaml && devices -f own.yaml -f own.pcap' \
	'^(connectx-7 netxtreme quantum-2 tuned\n){3}$'
check 'and their values' 'both own.yaml own.topo sh -c "ibstat -l; smpquery -D portinfo 0 1"' '^tuned0\n.*VLCap:\.*VL0\n'
check 'but not where a later source shows other hardware' \
	'sed "s/a: tuned/a: connectx-6/" own.yaml >swapped.yaml && plain swapped.yaml >swapped.topo &&
	devices -f own.yaml -f swapped.topo' '^connectx-6 connectx-7 netxtreme quantum-2\n$'
check 'two files may share a device, but not its name alone' 'both own.yaml own.yaml true &&
	sed s/VL0/VL0-1/ own.yaml >clash.yaml && exits 125 both own.yaml clash.yaml true' \
	"^madlab: clash.yaml: an earlier file has another device called 'tuned'"

cat >worn.yaml <<'END'
nodes:
  leaf: quantum-2
  old: {firmware: 28.1.2}
  new:
ports:
  leaf/9: {PortInfo.PortPhysicalState: Disabled}
links:
  - {ends: old/1 -- leaf/1, width: 1x}
  - new/1 -- leaf/2
END
check "a node's firmware is its own" 'shown worn.yaml >again.yaml &&
	on again.yaml ibstat && madlab run -f again.yaml -n new -- ibstat' 'version: 28\.1\.2\n.*version: 28\.(?!1\.2)'
check 'a twin of iblinkinfo keeps a disabled port, and what a link could be' \
	'on worn.yaml iblinkinfo >worn.links && on worn.links iblinkinfo' 'Could be 4X.* 9\[  \] ==\([^\n]*Down/Disabled'

refused 'a bad run of LIDs' bad.yaml "$(with_routes '{leaf1: {1: 5-3}}')" "bad.yaml:7: '5-3' is not LID"
refused 'a multicast LID' bad.yaml "$(with_routes '{leaf1: {1: 0xc000}}')" "bad.yaml:7: '0xc000' is not LID"
refused 'a bad port' bad.yaml "$(with_routes '{leaf1: {up: 1}}')" "bad.yaml:7: 'up' is neither a port"
refused 'routes of an adapter' bad.yaml "$(with_routes '{host1: {1: 1}}')" 'bad.yaml:7: host1 is not a switch'
