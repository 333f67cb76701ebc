#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Managers and diagnostics on sound fabrics give madlab check nothing to report.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

clean() {
	check "$1" "madlab check ${2:-c.pcap}" '(?m)^madlab: no findings in [^\n]*\n$'
}

tree=(-f 'fat-tree:hosts=32,radix=8')
opensm='opensm -o -f /dev/null'

for engine in minhop updn ftree; do
	on_fabric c.pcap "${tree[@]}" --cold -- "$opensm -R $engine; dump_fts"
	clean "$engine on a fat tree"
done
frames=$(madlab stats -T json c.pcap | jq .mads)
for part in 1 2 3 4 5 6 7; do
	madlab dissect -c $((frames * part / 8)) -w part.pcap c.pcap
	clean "a capture that ends $part eighths of the way" part.pcap
done
for engine in lash dfsssp; do
	on_fabric c.pcap -f torus:dims=4x4 --cold -- "$opensm -R $engine"
	clean "$engine on a torus"
done

on_fabric c.pcap "${tree[@]}" -- "ibnetdiscover; sminfo; madlab run -n host20 -- $opensm -p 15; ibnetdiscover"
clean "another manager takes over"
on_fabric c.pcap "${tree[@]}" -- "dump_fts; madlab run -n host20 -- $opensm -r -l 1; ibnetdiscover"
clean "new LIDs after the tables were read"
on_fabric c.pcap "${tree[@]}" -- 'ibnetdiscover; madlab ctl link leaf2/1 down; ibnetdiscover
	madlab ctl link leaf2/1 up; ibnetdiscover'
clean "a host that reboots"
on_fabric c.pcap --set hdr1/1:PortCounters.PortXmitData=0xffffffff -- 'perfquery 3 1'
clean "a data counter that is full"
jq -nc 'range(40) | {MAD: {TransactionID: .}, LRH: {SLID: 1, DLID: 2}, frame: {time: (1 + .)}, PortCounters: {}} |
	(.MAD.Method = "Get"), (.MAD.Method = "GetResp" | .LRH = {SLID: 2, DLID: 1} |
	.frame.time += (if .MAD.TransactionID % 10 == 0 then 0.05 else 0.00001 end))' | madlab encode -w c.pcap
clean "a node that is slow now and then"

on_fabric c.pcap "${tree[@]}" -- 'ibnetdiscover >c.topo; iblinkinfo >c.links; dump_fts >c.fts
	madlab snapshot >c.yaml'
for sources in c.topo c.links c.yaml 'c.topo c.fts' 'c.pcap c.topo c.links'; do
	clean "$sources" "$sources"
done
madlab run -- ibnetdiscover >mixed.topo
clean "a dump of two generations of hardware" mixed.topo

for capture in ${MADLAB_REAL_FILES:+"$MADLAB_REAL_FILES"/captures/*}; do
	clean "${capture##*/}" "$capture"
done
