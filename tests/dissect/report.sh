#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The page of madlab check -T html shows what its sources hold, and nothing that they smuggle in.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

# page SOURCE... prints the page, with or without findings.
page() {
	madlab check -T html "$@" 2>/dev/null || (($? == 3))
}

# places SOURCE... prints "X Y ANGLE NAME" for each switch in the drawing.
places() {
	page "$@" | sed -n 's/^<g transform="translate(\([^)]*\)) rotate(\([^)]*\))"><rect class="switch"[^>]*><title>/\1 \2 /p'
}

# rows SOURCE... prints the kinds of switch in each row, from the top: "4 spine".
rows() {
	places "$@" | sort -s -n -k 2,2 | awk '{ sub(/[0-9].*/, "", $4); print $2, $4 }' | uniq -c |
		awk '{ print $1, $3 }'
}

# dump FILE GENERATOR
dump() {
	madlab run -f "$2" -- ibnetdiscover >"$1"
}
export -f page places rows

on_fabric c.pcap -- 'madlab ctl fault leaf2/33 degrade=edr; madlab ctl traffic ndr2/1 100Gb/s
	ibnetdiscover; ibqueryerrors; perfquery -x 2 1; madlab ctl set hdr2/1 PortCounters.PortRcvErrors=1234
	sleep 0.2; madlab ctl link leaf2/1 down; ibqueryerrors; perfquery -x 2 1'
check "findings give the usual status" 'exits 3 madlab check -T html c.pcap' '^<!DOCTYPE html>.*</html>\n'
check "a finding has a row, a mark and a pin" 'page c.pcap' \
	'id="finding-(\d+)"[^\n]*slow-link.*<g class="fault warning"><title>[^<]*EDR[^<]*</title><path d="M[^"]+"/></g>.*<a class="pin warning" href="#finding-\1">'
check "the timeline" 'page c.pcap' '<h2>Timeline</h2>.*link-down<td>&#34;leaf2&#34; port 1 to &#34;hdr1&#34;'
check "the noisiest port, with a rate" 'page c.pcap' \
	'Noisiest ports</h2>\n[^\n]*\n<tr><td>hdr2 port 1<td>leaf2 port 2<td><div>PortRcvErrors <b>1,234</b>, up 1,234</div><td class="number">[\d.]+&nbsp;k?/s'
check "the busiest port" 'page c.pcap | sed -n "/Busiest/,\$p"' '<tr><td>ndr2 port 1<td>leaf1 port 2<td class="number">[\d.]+&nbsp;Gb/s'

# reading TIME WORDS
reading() {
	echo "{\"frame\":{\"time\":$1},\"LRH\":{\"SLID\":9},\"PortCountersExtended\":{\"PortSelect\":3,\"PortXmitData\":$2}}"
}
typed "$(reading 10 5000000000)" "$(reading 12 6000000000)" "$(reading 14 1000000000)" >c.pcap
check "a rate across a reset, with no cables known" 'page c.pcap' \
	'show no cables.*<td>LID 9 port 3<td><td class="number">16&nbsp;Gb/s<td class="number total">4&nbsp;GB'

dump tree.topo fat-tree:hosts=3000,levels=3
check "a fat tree by level, from a dump" 'rows tree.topo' '^\d+ core\n\d+ spine\n\d+ leaf\n$'
check "each host is drawn" 'page tree.topo | grep -o "<rect class=\"host\"" | wc -l' '^3000\n$'
dump torus.topo torus:dims=6x5
check "a torus as a grid" 'for n in 1 2; do places torus.topo | cut -d " " -f $n | sort -u | wc -l; done' '^5\n6\n$'
dump dragonfly.topo dragonfly:groups=6,switches=5
check "a dragonfly's groups stay together" 'places dragonfly.topo | sort -n -k 3,3 | grep -o "group[0-9]*" | uniq -c' '^( +5 group\d\n){6}$'
for topology in ${MADLAB_REAL_FILES:+"$MADLAB_REAL_FILES"/topologies/*}; do
	check "no two switches of ${topology##*/} overlap" \
		"places $topology | cut -d ' ' -f 1,2 | sort | uniq -c | awk '{ print \$1 }' | uniq" '^1\n$'
done

cat >hostile.yaml <<'END'
nodes:
  a: {device: connectx-7, description: "</title></svg><script>alert(1)</script>"}
  b: {device: connectx-7, description: "\"><img src=x onerror='alert(1)'>&lt;\e[2J\u202e"}
  s: {device: quantum-2, description: "]]><!--<a href=//example.org>ééééééééééééééééé"}
links:
  - a/1 -- s/1
  - b/1 -- s/2
END
on_fabric '<b>.pcap' -f hostile.yaml -- 'madlab ctl fault s/2 degrade=1x; ibqueryerrors; ibnetdiscover
	madlab ctl link s/2 down; ibqueryerrors'
check "hostile descriptions are shown" 'page "<b>.pcap"' \
	'(?=.*Fabric report: &#60;b&#62;\.pcap)(?=.*&#60;script&#62;alert)(?=.*&#38;lt;\\x1b\[2J\\x)'
check "and add no element" 'page "<b>.pcap" | iconv -f UTF-8 -t UTF-8 | grep -oE "<(script|img|!--|a href=/|/html)"' '^</html\n$'
check "the page refers to nothing outside itself" 'page "<b>.pcap" | grep -oE "<[^>]* (href|src)=.[^f]|url\(|@import" | grep -o "..$" | sort -u' '^"#\n$'

"$BUILD_DIR/tests/dissect/random-mads" >c.pcap
check "random MADs give a whole page" 'page c.pcap | iconv -f UTF-8 -t UTF-8 | tail -n 1' '^</html>\n$'
