#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The generators, as ibnetdiscover and opensm see them.
# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"

# Prints the hosts, the switches, the links between switches, and the rates.
census() {
	on "$1" ibnetdiscover >dump || return
	echo "$(grep -c ^Ca dump) $(grep -c ^Switch dump) $(($(grep -cP '^\[\d+\]\t"S-' dump) / 2))" \
		"$(grep -o '[0-9]*x[A-Z]DR[0-9]*$' dump | sort -u | xargs)"
}

while read -r generator want; do
	check "$generator" "census $generator" "^$want\\n\$"
done <<'END'
fat-tree 64 3 64 4xNDR
fat-tree:hosts=1 1 2 32 4xNDR
fat-tree:hosts=10,levels=1,speed=fdr10 10 1 0 4xFDR10
fat-tree:hosts=32,radix=8,speed=hdr,width=2x 32 12 32 2xHDR
fat-tree:hosts=128,radix=8,speed=edr 128 80 256 4xEDR
Fat-Tree:Hosts=2000,Speed=NDR 2000 95 2016 4xNDR
fat-tree:hosts=8,adapter=connectx-5,switch=quantum 8 3 40 4xEDR 4xHDR
torus 27 27 81 4xNDR
torus:dims=4x5,hosts=60,speed=qdr 60 20 40 4xQDR
torus:dims=2 2 2 2 4xNDR
dragonfly 72 36 90 4xNDR
dragonfly:groups=3,switches=2,hosts=12 12 6 6 4xNDR
END

# routed GENERATOR ENGINE
routed() { on "$1" opensm -o -R "$2,no_fallback" -f /dev/stdout; }

for tree in hosts=32,radix=8 hosts=100,radix=8 hosts=150; do
	check "opensm's ftree takes $tree" "routed fat-tree:$tree ftree" 'ftree tables configured.*SUBNET UP'
done
check 'any LID is reachable' 'on dragonfly:hosts=500 sh -c "smpquery nodedesc 1; smpquery nodedesc 600"' \
	'Description.*Description'

wrong() { check "$1" "exits 125 on $1 true" "^madlab: $1: $2[^\\n]*\\n\$"; }
wrong fattree:hosts=4 "no such file, and no generator 'fattree'; did you mean 'fat-tree'"
wrong fat-tree:host=4 "unknown key 'host'; did you mean 'hosts'"
wrong fat-tree:hosts "'hosts' is not KEY=VALUE"
wrong fat-tree:hosts=0 'hosts is a number from 1'
wrong fat-tree:hosts=200,radix=8 '3 levels of 8-port switches hold at most 128 hosts'
wrong fat-tree:radix=1 '3 levels of 1-port switches hold at most 0 hosts'
wrong torus:radix=4 'that needs switches with 7 ports, not 4'
wrong torus:switch=connectx-7 'connectx-7 is not an InfiniBand switch'
check 'a file of that name wins' 'echo "nodes: {solo: quantum}" >torus && shown torus' solo
