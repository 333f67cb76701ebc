#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# madlab diff: every format of a fabric is the same fabric, and each change reads as one line.

# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"

cat >plan.yaml <<'END'
nodes:
  leaf[1-3]: quantum-2
  spine[1-2]: quantum-2
  host[1-9]:
links:
  - host[1-9]/1 -- leaf[1-3]/[1-3]
  - leaf[1-3]/33 -- spine1/[1-3]
  - leaf[1-3]/34 -- spine2/[1-3]
END
cat >real.yaml <<'END'
nodes:
  leaf[1-3]: {device: quantum-2, guid: 0x10000, lid: 21, description: "MF0;leaf[1-3]:MQM9700/U1"}
  spine[1-2]: {device: quantum-2, guid: 0x20000, lid: 31, description: Quantum-2 Mellanox Technologies}
  host[1-8]: {device: connectx-7, guid: 0x100, lid: 1, description: "host[1-8] HCA-1"}
  host9: {device: connectx-6, guid: 0x900, lid: 9, description: host9 HCA-1, firmware: 20.39.1002}
links:
  - host[1-3]/1 -- leaf1/[1-3]
  - host4/1 -- leaf2/1
  - host5/1 -- leaf2/2
  - host6/1 -- leaf2/3
  - host[7-9]/1 -- leaf3/[1-3]
  - leaf[1-2]/33 -- spine1/[1-2]
  - leaf[1-2]/34 -- spine2/[1-2]
  - leaf3/33 -- spine1/3
  - leaf3/34 -- spine2/3
END

all_agree() {
	local old new

	for old; do
		for new; do
			madlab diff "$old" "$new" || return
		done
	done
}

take_every_format() {
	madlab run -f real.yaml --capture real.pcap -- sh -ec '
		ibnetdiscover >real.topo
		ibnetdiscover -p >real.ports
		iblinkinfo >real.links
		iblinkinfo -l >real.lines
		dump_fts >real.fts
		madlab snapshot --routes >snapshot.yaml' 2>/dev/null
}

check 'every format of a fabric agrees with every other' 'take_every_format &&
	all_agree real.{yaml,pcap,topo,ports,links,lines,fts} snapshot.yaml && test -s real.fts'
check 'a plan of names agrees with each of them' '(for real in real.{yaml,pcap,topo,ports,links,lines}; do
	all_agree plan.yaml $real || exit; done; grep -c Switch real.topo)' '^5\n$'

# changed SCRIPT [OLD] compares OLD with the dump of the fabric as the sed SCRIPT changes it.
changed() {
	sed "$1" real.yaml >changed.yaml &&
		on changed.yaml ibnetdiscover >changed.topo 2>/dev/null &&
		exits 3 madlab diff "${2:-real.topo}" changed.topo
}

# says NAME SCRIPT LINE expects that one line.
says() {
	check "$1" "changed '$2'" "^$3\\n\$"
}

h='"host5 HCA-1"' leaf='MF0;leaf2:MQM9700/U1'
says 'a replaced adapter' 's/0x900, lid: 9/0xa00, lid: 10/' \
	'node-replaced: adapter "host9 HCA-1" \(0x0+a00\) at \S+leaf3\S+/3 was "host9 HCA-1" \(0x0+900\)'
says 'a replaced adapter with another name' 's/0x900/0xa00/; s/host9 HCA/spare HCA/' \
	'node-replaced: adapter "spare HCA-1" [^\n]* was "host9 HCA-1" \(0x0+900\)'
says 'a renamed adapter' 's/host9 HCA/spare HCA/' 'node-renamed: adapter "spare HCA-1" [^\n]*'
says 'a moved cable' 's,leaf2/2,leaf2/9,' "cable-moved: $h/1 is on $leaf/9, was on $leaf/2"
says 'a moved uplink names switches of one description by GUID' 's,spine1/3,spine1/9,' \
	'cable-moved: \S+leaf3\S+/33 is on "Quantum-2 Mellanox Technologies"/9 \(0x0+20000\), was on [^\n]*'
says 'two swapped cables' 's,leaf2/2,leaf2/3,; t; s,leaf2/3,leaf2/2,' \
	"cables-swapped: (?=[^\\n]*$h/1 is on $leaf/3, was on $leaf/2)(?=[^\\n]*host6)[^\\n]*"
says 'a lost switch' '/- leaf3/d' 'node-removed: switch \S+leaf3\S+ \(0x0+100\w+\), with 3 nodes behind it'
says 'a lost adapter' '/- host5/d' "node-removed: adapter $h \\(0x0+108\\) at $leaf/2"
says 'a lost uplink' '/- leaf3.34/d' 'cable-removed: [^\n]*leaf3\S+/34[^\n]*'
says 'a new uplink' '$a\  - leaf3/35 -- spine2/9' 'cable-added: [^\n]*leaf3\S+/35[^\n]*'
says 'a narrower link' 's,host5/1 -- leaf2/2,{ends: &\, width: 1x},' \
	"rate: $h/1 -- $leaf/2 is 1x NDR, was 4x NDR"
says 'another LID' 's/lid: 9/lid: 19/' 'lid: "host9 HCA-1"/1 has LID 19, had 9'
says 'another LMC' 's/lid: 9/lid: 64, lmc: 1/' 'lid: [^\n]*\nlmc: "host9 HCA-1"/1 has LMC 1, had 0'
check 'a source without LMCs agrees with any' 'on changed.yaml iblinkinfo >changed.links &&
	all_agree changed.{yaml,topo,links} && grep -q "lmc 1" changed.topo'
check 'an added switch is a lost one the other way' "changed '/- leaf3/d' >/dev/null &&
	exits 3 madlab diff changed.topo real.links" '^node-added: switch [^\n]*3 nodes behind it\n$'
check 'a switch that a fabric file leaves without uplinks is lost' \
	'sed "/- leaf3/d" real.yaml | exits 3 madlab diff real.yaml -' '^node-removed: switch [^\n]*3 nodes behind it\n$'
check 'a plan finds swapped cables' "changed 's,leaf2/2,leaf2/3,; t; s,leaf2/3,leaf2/2,' plan.yaml" \
	'^cables-swapped: [^\n]*\n$'
check 'a plan finds a stranger' "changed 's/host9 HCA/spare HCA/' plan.yaml" \
	'^node-replaced: adapter "spare HCA-1" [^\n]* was host9\n$'
check 'a plan that names devices expects their rates' \
	'sed "s/host.1-9.:/& connectx-7/" plan.yaml | exits 3 madlab diff - real.links' \
	'^rate: "host9 [^\n]* is 4x HDR, was 4x NDR\n$'
check 'firmware' 'sed s/20.39.1002/20.40.1000/ real.yaml | gzip | exits 3 madlab diff real.yaml -' \
	'^firmware: "host9 HCA-1" has 20.40.1000, had 20.39.1002\n$'
check 'routes' '{ cat real.yaml; echo "routes: {leaf1: {none: 9}}"; } | exits 3 madlab diff real.fts -' \
	'^routes: \S+leaf1\S+ forwards 1 LID differently: 9 \("host9 HCA-1"\) has no route, had port 3[34]\n$'
check 'a new LID alone changes no route' 'sed "s/lid: 9/lid: 19/" real.yaml >changed.yaml &&
	exits 3 madlab diff snapshot.yaml <(on changed.yaml madlab snapshot --routes)' '^lid: [^\n]*\n$'
check 'an excerpt says nothing of the rest' \
	'awk -v RS= "/Switch[^\n]*leaf2/" real.topo >part.topo && all_agree part.topo real.{topo,links} 2>log &&
	changed s,leaf2/2,leaf2/9, part.topo 2>log' '^cable-moved: [^\n]*\n$'
sed 's/host9: {/&ports: 2, /; $a\  - host9/2 -- leaf1/9' real.yaml >dual.yaml
check 'an adapter that a source splits into its ports is one node' \
	'on dual.yaml iblinkinfo --switches-only >dual.links && grep -q LinkUp dual.links && all_agree dual.{yaml,links}'
check 'unrelated fabrics differ' 'exits 3 madlab diff real.topo torus:dims=2x2' '^node-removed.*node-added'
check 'JSON has the places as fields' "changed s,leaf2/2,leaf2/9, >/dev/null &&
	exits 3 madlab diff -T json real.topo changed.topo |
	jq -c '[.difference, (.old, .new | .cables[0][1] | .lid, .port)]'" '^\["cable-moved",22,2,22,9\]\n$'
check 'a description stays text' "changed 's/host9 HCA-1/\"x\\\\e[2J\"/' real.yaml >/dev/null &&
	exits 3 madlab diff real.yaml changed.yaml" 'x\\x1b' '\x1b'
check 'a source that cannot be read' 'exits 1 madlab diff real.topo absent' '^madlab: absent: No such'
check 'one source is too few' 'exits 2 madlab diff real.topo' 'name two sources'
