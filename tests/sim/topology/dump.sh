#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# ibnetdiscover's output and ibsim's net files as fabrics.
# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"
pasted=$SOURCE_DIR/tests/sim/topology/pasted.topo


# damaged NAME COMMAND expects the same fabric from what COMMAND makes of $clean.
damaged() {
	check_lacks "$clean: $1" "($2) <$clean >damaged && ! cmp -s $clean damaged && same shown $clean damaged" \
		warning
}

try_damage() {
	clean=$1
	damaged 'a banner and prompts' 'echo "=~=~= PuTTY log =~=~="; echo "[me@box ~]\$ ibnetdiscover"; cat
		echo "[1]+ Done"; echo "[me@box ~]\$ "'
	damaged 'error lines' 'sed "0~5i ibwarn: [42] _do_madrpc: recv failed: Connection timed out"'
	damaged CRLF 'sed "s/\$/\r/"'
	damaged CR 'tr "\n" "\r"'
	damaged 'a byte order mark' 'printf "\xef\xbb\xbf"; cat'
	damaged UTF-16 'iconv -f UTF-8 -t UTF-16'
	damaged 'an indent' 'sed "s/^/    /"'
	damaged 'quotes from a mail' 'sed "s/^/> /"'
	damaged 'terminal codes' 'sed "s/^/\x1b[0m\x1b[?2004l/"'
	damaged 'no last newline' 'head -c -1'
	damaged 'letter case' 'sed -E "s/^(Switch|Ca|vendid|devid|caguid)/\U&/; s/^(SW|CA) /\L&/; s/[SDQFEHN]DR\b/\L&/"'
	damaged 'typographic quotes and dashes' 'sed "s/\"/\xe2\x80\x9d/g; s/\x27/\xe2\x80\x99/g; s/ - / \xe2\x80\x93 /g"'
	damaged gzip gzip
	damaged 'wrapped at blanks' 'fold -s -w 72'
	damaged 'wrapped inside words' 'fold -w 23'
	damaged 'wrapped, trimmed and quoted' 'fold -s -w 60 | sed "s/ *\$//; s/^/> > /"'
	damaged filled fmt
	damaged 'quoted, then filled' 'sed "s/^/> /" | fmt'
	damaged 'from pdsh' 'sed "s/^/login-1: /"'
	[[ $clean == *-p ]] && return
	damaged 'tabs as spaces' expand
	damaged 'no tabs' 'tr -d "\t"'
	damaged 'no-break spaces' 'sed "s/\t/\xc2\xa0/g"'
	damaged 'no blank lines' 'grep -a .'
}

# try_forms VERSION FABRIC
try_forms() {
	local option

	fabric=$2
	for option in '' -f -g; do
		check_lacks "$1 ibnetdiscover $option" \
			"on \"\$fabric\" ibnetdiscover $option >$1$option && same plain \"\$fabric\" $1$option" warning
	done
	check "$1 ibnetdiscover -f keeps VLCap" "same discovered \"\$fabric\" $1-f"
	check_lacks "$1 ibnetdiscover -p" \
		"on \"\$fabric\" ibnetdiscover -p >$1-p && same linked_ports \"\$fabric\" $1-p" warning
	for option in '' -f -g -p; do
		try_damage "$1$option"
	done
}

linked_ports() { port_list "$1" | grep -a ' - .. '; }

# No dump can say that a node lies about its speed.
grep -v liar "$zoo" >honest.yaml
try_forms system honest.yaml
if [[ $MADLAB_NEW_RDMA_CORE ]]; then
	sed 's/core: {device: quantum-2/core: {device: quantum-3/; s/first: {device: connectx-7/first: {device: connectx-8/' \
		honest.yaml >xdr.yaml
	PATH=$MADLAB_NEW_RDMA_CORE/sbin:$PATH try_forms new xdr.yaml
	check 'XDR came through' 'get new first/1 speed; get new-p first/1 speed' '^xdr\nxdr\n$'
else
	skip 'a newer rdma-core' 'MADLAB_NEW_RDMA_CORE does not name its prefix'
fi

check 'a pasted log loads without a word' 'on "$pasted" echo loaded' '^loaded\n$'
plain "$pasted" >pasted.out
has() { check "$1" 'cat pasted.out' "$2"; }
has 'it starts where it was taken' 'Initiated from node 0002c90300000200'
has 'quotes and # in a description' '# "leaf #1 "left" lid 9" enhanced port 0 lid 20 lmc 0'
has 'an empty description' '"H-0002c90300000100"\t\t# ""\n'
has "the file's port count" 'Switch\t81 '
has "a rate above the device's" '"login mlx5_0" lid 2 4xNDR'
has 'ends that disagree run at the lower rate' '\[81\]\t[^\n]*rich 4xQDR" lid 4 1xDDR'
has 'LIDs 0 and 65535 are replaced' '"" lid [1-9] 4xFDR\n.*"" lid [1-9] 4xFDR10\n'
has 'the LMC' 'lid 4 lmc 1'
has 'a switch cabled to itself' '\[70\]\t"S-0002c90300a00000"\[71\][^\n]*2xHDR'
has 'a router' 'rtguid=0x2c90300000300\nRt\t8 [^\n]*"gateway"\n\[2\]\(2c90300000302\)[^\n]*1xEDR'
has 'an unknown device keeps its ids' 'vendid=0x1175\ndevid=0x7322'
check 'the catalogue fills in the rest' 'get "$pasted" lid:2 device PortInfo.CapabilityMask2' \
	'^connectx-6 0x0432\n$'

check 'a node that only its peer tells of' 'sed "/^rtguid/,\$d" "$pasted" >cut.topo && plain cut.topo' \
	'^madlab: warning: cut.topo:18: R-0002c90300000300 is known only from.*"gateway"\n\[2\]\(2c90300000302\)[^\n]*# lid 7 [^\n]*1xEDR'
check 'a link to a missing node' 'printf "Switch 2 \"a\"\n[1] \"b\"[1]\n" >cut.net && on cut.net true' \
	'cut.net:2: a/1 links to b, which is missing'
check 'a lost rate' 'sed "18s/ 1xEDR//" "$pasted" >rate.topo && get rate.topo lid:20/4 width' \
	'^madlab: warning: rate.topo:18: the line of \S+/4 lacks its rate[^\n]*\n1x\n$'
check 'lines keep their numbers when wrapped' 'fold -s -w 40 rate.topo >narrow.topo && on narrow.topo true' \
	"narrow.topo:$(fold -s -w 40 "$pasted" | grep -an '^\[4\]' | cut -d: -f1): "
check 'every width' 'shown "$pasted" >want && test -s want && for width in {8..100}; do
	fold -w $width "$pasted" >hard.topo && shown hard.topo | diff want - || echo "at $width"; done && echo same' '^same\n$'
check 'pdsh on two hosts' 'sed "h; s/^/nodes: /; p; g; s/^/b: /" "$pasted" >two.topo && same shown "$pasted" two.topo' \
	'^[^\n]*hosts other than nodes are left out\n$'
cat >folded.yaml <<'END'
nodes:
  host:
  leaf:
    device: quantum-2
    description: >-
      uplinks go to
      switch 2 "spine"
links: [host/1 -- leaf/1]
END
check 'YAML that reads like a dump' 'on folded.yaml ibnodes' '"host".*ports 65 "uplinks go to switch 2'
check 'even with a mistake' 'echo "]" >>folded.yaml && exits 125 on folded.yaml true' '^madlab: folded.yaml:9: '
check 'an unreachable node' 'grep -av "\[81\]" "$pasted" >alone.topo && on alone.topo true' \
	'H-0002c90300000400 \("Zürich 4xQDR"\) is unreachable from H-0002c90300000200'
check 'a lost node line' 'grep -av ^Rt "$pasted" >lost.topo && on lost.topo true' \
	'lost.topo:49: port 2 has no node above it' 'twice'
check 'a line cut short' 'sed "s/^\(\[81\].\"H-0002\).*/\1/" "$pasted" >short.topo && on short.topo ibhosts' \
	'short.topo:21: the line of \S+/81 is cut short.*rich 4xQDR'
check 'the same dump twice' 'cat "$pasted" "$pasted" >twice.topo && same plain "$pasted" twice.topo'
refused 'a port beyond the count' bad.topo 'Switch 2 "a"\n[3] "b"[1]' 'bad.topo:2: a has no port 3'
refused 'one GUID for two nodes' bad.topo 'caguid=5\nCa 1 "a"\ncaguid=5\nCa 1 "b"' 'bad.topo:4: a and b both have GUID'
refused 'some other text' other.txt 'CA: host mlx5_0:\n  0x1 1: 2[ ] ==> x' 'other.txt: not a fabric file'
refused 'a failed ibnetdiscover' other.txt 'ibwarn: [9] open: no port\niberror: failed: discover' 'other.txt: not a fabric'

cat >ibsim.net <<'END'
# Two switches.
Switch	8 "Left"
[1]	"One"[1]
[2]	"Two"[2]	w=1
[3]	"Right"[3]	s=4
[4]	"Right"[4]	s=4 e=2

Switch	8 "Right"
[3]	"Left"[3]	s=4
[4]	"Left"[4]	s=4 e=2

Hca	2 "One"
[1]	"Left"[1]

caguid=0x4000
Hca	2 "Two"	# "second host"
[2]	"Left"[2]	w=1
END
check "ibsim's names, GUIDs and rates" 'on ibsim.net ibnetdiscover' \
	'"S-0000000000200000"\t\t# "Left".*100001\)[^\n]*"One" lid \d 4xSDR\n[^\n]*\(4002\)[^\n]*"second host" lid \d 1xSDR\n[^\n]*4xQDR\n[^\n]*4xEDR\n'
check 'SIM_HOST takes those names' 'SIM_HOST=Two on ibsim.net smpquery -D nodedesc 0' 'second host'
check "ibsim's commands" '(cat ibsim.net; echo "do Baselid \"One\"[1] 5") >do.net && on do.net true' \
	'do.net:18: ibsim commands are not run'
refused "ibsim's modules" bad.net 'include "other"' 'bad.net:1: ibsim.s include'

# The link lines of a dump, each with its node, without LIDs and descriptions.
links_in() {
	sed -nE 's/^(Switch|Ca|Rt)[^"]*("[^"]*").*/\2/p; s/^(\[[0-9]+\])[^"]*("[^"]*"\[[0-9]+\]).* [0-9]+x([A-Z0-9]+)\s*$/\1\2\3/p' |
		awk '/^"/ { node = $0; next } { print node $0 }' | sort
}

if [[ $MADLAB_REAL_FILES ]]; then
	for dump in "$MADLAB_REAL_FILES"/topologies/*.topo; do
		check "${dump##*/}" 'diff <(links_in <"$dump") <(plain "$dump" | links_in) && links_in <"$dump" | wc -l' \
			'^[1-9]\d*\n$'
		check "${dump##*/}, filled" 'fmt "$dump" >filled && diff <(links_in <"$dump") <(plain filled | links_in)'
	done
	for dump in "$MADLAB_REAL_FILES"/topologies/*.ports; do
		check "${dump##*/}" 'diff -b <(grep " - .. " "$dump" | sort -b -k4,4 -k3,3) \
			<(linked_ports "$dump" | sort -b -k4,4 -k3,3)'
	done
else
	skip 'real dumps' 'MADLAB_REAL_FILES is not set'
fi
