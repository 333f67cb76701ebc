#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# madlab stats.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

# LID 2 answers 100 requests in 1 to 100 ms, LID 3 is busy once, and LID 4 is silent.
{
	jq -nc 'range(1; 101) | {frame: {time: .}, LRH: {DLID: 2}, NodeDescription: {}},
		{frame: {time: (. + . / 1000)}, NodeDescription: {NodeString: "slow"}}'
	cat <<-'END'
		{"LRH": {"DLID": 3}, "PortCounters": {}}
		{"MAD": {"Status": "Busy"}, "PortCounters": {}}
		{"LRH": {"DLID": 4}, "MAD": {"TransactionID": 900}, "PathRecord": {}}
		{"LRH": {"DLID": 4}, "MAD": {"TransactionID": 900}, "PathRecord": {}}
		{"MAD": {"TransactionID": 901}, "PathRecord": []}
	END
} | madlab encode -w c.pcap

while read -r -u 7 query value; do
	check "$query" 'madlab stats -T json c.pcap | jq -c "$query"' "^\\Q$value\\E\n"
done 7<<'END'
[.mads,.requests,.retries,.unanswered,.responses,.unmatched] [205,102,1,1,102,1]
.classes {"Subn":200,"SubnAdm":3,"Perf":2}
.methods {"Get":103,"GetResp":101,"GetTableResp":1}
.attributes {"NodeDescription":200,"PathRecord":3,"PortCounters":2}
.statuses {"OK":204,"Busy":1}
.latency_ns|[.min,.p50,.p90,.p99,.max] [1000,50000000,90000000,99000000,100000000]
[.histogram[].count] [1,0,0,9,90,1]
.slowest|map([.address,.name,.mean_ns]) [["lid:2","slow",50500000],["lid:3",null,1000]]
.busiest|map([.address,.sent,.received,.unanswered]) [["lid:1",103,0,0],["lid:2",0,100,0],["lid:4",0,2,1],["lid:3",0,1,0]]
END
check "as text" 'madlab stats c.pcap' 'MADs +205\n.*Busy +1 +0.5%.*p90 +90.0 ms.*100.0 ms +90 #{40}\n.*Slowest.*50.5 ms +100.0 ms  lid:2 "slow"'
check "--top" 'madlab stats --top 1 -T json c.pcap | jq ".busiest | length"' '^1\n'

on_fabric tools.pcap -- 'perfquery 3 1; ibnetdiscover'
check "a node's LID and paths count as one" 'madlab stats --top 99 -T json tools.pcap | jq -r ".busiest[].name" | sort | xargs' \
	'^hdr1 hdr2 leaf1 leaf2 ndr1 ndr2 spine\n'
check "an empty capture is JSON too" 'pcap 1 | madlab stats -T json - 2>/dev/null | jq .mads' '^0\n'
