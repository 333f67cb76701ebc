#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# ctl show, in each format.
# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"

show() { on "$1" madlab ctl show "${@:2}"; }

check 'the table' 'show "$zoo"' \
	'^NODE +DEVICE +PORTS +GUID +LID +DESCRIPTION\ncore +quantum-2 +65 +0x\w{16} +100 +core\n.*core/33 +edge/33 +Active +2x +EDR +50 +rs-528\ncore/34 +edge/34 +Down\n'
check 'JSON' 'show "$zoo" json | jq -c "(.nodes, .links | length), (.nodes[1] | .description),
	(.links[] | select(.ends[0].port == 33) | [.speed, .gbps])" | xargs -d "\n"' \
	'^18 22 "rack #7 \\"top\\"" \["EDR",50\]\n$'
check 'Graphviz' 'show "$zoo" dot >zoo.dot && dot -Tplain zoo.dot | cut -d " " -f 1 | sort | uniq -c | xargs' \
	'^22 edge 1 graph 18 node'
check 'a colour for each speed, and one for down' 'grep -o "label=\" [^\"]*\", color=\"[^\"]*" zoo.dot |
	sed -E "s/label=\" ([0-9]+x )?//" | sort -u | cut -d "#" -f 2 | sort | uniq -c | cut -c 7 | xargs' '^1( 1){6}\n$'
check 'an unknown format' 'exits 1 show "$zoo" jsn || exits 2 show "$zoo" jsn' "did you mean 'json'"

# Names that mean something to YAML, to ranges, to links or to a terminal.
printf '%b\n' 'Switch 9 "a/1 -- b" # "\033[2J\\\\ </b>"' '[1] "x[1-2]"[1]' '[2] "#: {y}"[1]' '[3] " null"[1]' \
	'[4] "<<"[1]' 'Ca 1 "x[1-2]" # "Z\xfcrich"' 'Ca 1 "#: {y}" # "a"b"' 'Ca 1 " null"' 'Ca 1 "<<"' >odd.net
check 'odd text in the table' 'show odd.net' '\\x1b\[2J.*Z\\xfcrich' '\x1b'
check 'odd text in JSON' 'show odd.net json | jq -r ".nodes[2].description"' '^a"b\n$'
check 'odd text in Graphviz' 'show odd.net dot | dot -Tsvg' '&lt;/b&gt;' 'Warning|Error'

loads_back() {
	fabric=$1
	check_lacks "${1##*/} loads back" 'shown "$fabric" >shown.yaml && same shown "$fabric" shown.yaml &&
		same discovered "$fabric" shown.yaml && same port_infos "$fabric" shown.yaml' warning
}

for fabric in "$zoo" "$SOURCE_DIR"/{tests/sim/topology/pasted.topo,examples/*.yaml} odd.net dragonfly:hosts=30; do
	loads_back "$fabric"
done
for fabric in ${MADLAB_REAL_FILES:+"$MADLAB_REAL_FILES"/topologies/*}; do
	loads_back "$fabric"
done

check 'changes are shown' 'madlab run -- sh -c "madlab ctl set ndr2/1 speed=edr PortInfo.VLCap=2 &&
	madlab ctl link leaf2/1 down && madlab ctl show yaml" >changed.yaml &&
	on changed.yaml sh -c "madlab ctl get ndr2/1 speed PortInfo.VLCap; madlab ctl get hdr1/1 PortInfo.PortState"' \
	'^edr\n2\n1\n$'
check 'a fabric that opensm has run' 'madlab run --sm -- sh -c "madlab ctl show yaml >managed.yaml &&
	ibnetdiscover -p" | sort >managed.ports && port_list managed.yaml | diff - managed.ports && wc -c <managed.yaml' \
	'^\d{3,4}\n$'
