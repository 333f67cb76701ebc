#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# What the dissector carries from packet to packet.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

madlab encode -w pairs.pcap <<'END'
{"MAD": {"TransactionID": 1}, "NodeInfo": {}}
{"MAD": {"TransactionID": 2}, "NodeInfo": {}}
{"frame": {"time": 1}, "MAD": {"TransactionID": 1}, "NodeInfo": {}}
{"frame": {"time": 1.25}, "MAD": {"TransactionID": 2}, "NodeInfo": {"NumPorts": 1}}
{"frame": {"time": 1.5}, "MAD": {"TransactionID": 1}, "NodeInfo": {"NumPorts": 1}}
{"MAD": {"TransactionID": 1}, "NodeInfo": {"NumPorts": 1}}
END
check "responses find their requests, in any order and once" \
	'madlab dissect -T csv -e frame.request -e frame.retries -e frame.latency pairs.pcap | tail -n +2 | xargs' \
	'^,, ,, 1,1, 2,,1.249999000 1,1,1.500000000 ,,\n'
check "the summary says so" 'madlab dissect pairs.pcap' 'retry 1 of #1.*1.5 s after #1'

jq -n '{PathRecord: [range(1; 11) | {DLID: .}]}' | madlab encode | madlab dissect -K -T json - >segments
# shellcheck disable=SC2034
all='1,2,3,4,5,6,7,8,9,10'
reorder() {
	for line; do sed -n "${line}p" segments; done | madlab encode | madlab dissect -e PathRecord.DLID - | paste -sd' '
}
check "the last segment shows every record, and no other a false one" 'reorder 1 2 3 4' "^   $all\n"
check "segments may come out of order and twice" 'reorder 1 3 3 4 2 4' "^    $all \n"
check "a table with a gap shows none" 'reorder 1 2 4' '^  \n'
on_fabric table.pcap -f fat-tree:hosts=500 -- 'saquery NR >listed'
check "a table of several windows has what saquery saw" \
	'test -s listed && diff <(madlab dissect -Y frame.records -e NodeRecord.LID table.pcap | tr , "\n") <(sed -n "s/^\t*lid\.*//p" listed)'

on_fabric names.pcap -- 'ibnetdiscover; perfquery 3 1; smpquery -D pi 0,1,33 1'
check "LIDs and paths get names" 'madlab dissect names.pcap | tail -4' 'lid:3 "hdr1" > lid:1 "ndr1".*dr:0,1,33 "spine" >'
on_fabric a.pcap -- 'ibnetdiscover; madlab run -n hdr1 -- ibnetdiscover'
check "two hosts that take the same paths at once are told apart" \
	'madlab dissect -K -T json a.pcap | jq -s "group_by(.MAD.TransactionID[:10]) | transpose[][] | values" | madlab encode |
	madlab dissect -Y "PortInfo.LID == 1 || PortInfo.LID == 3" -e PortInfo.LID -e frame.source_name - | sort -u | xargs' \
	'^1 (1 )?ndr1 3 (3 )?hdr1\n'
on_fabric records.pcap -- 'saquery NR; perfquery 4 1'
check "from SA records too" 'madlab dissect records.pcap | tail -1' 'lid:4 "hdr2" >'
guid=$(madlab run -- smpquery nodeinfo 3 | sed -n 's/^Guid:\.*//p')
printf '\xef\xbb\xbf# names\r\n\r\n %s\t"rack 7" # by the door\r\n' "$guid" >map
check "a node name map wins" 'madlab dissect --node-name-map map names.pcap | tail -3' 'lid:3 "rack 7" >'
check "with any line ends" 'tr -d "\n" <map | madlab dissect --node-name-map - names.pcap | tail -3' 'lid:3 "rack 7" >'
check "a bad map names its line" 'printf "0x1 \"a\"\nrack 7\n" >map && exits 1 madlab dissect --node-name-map map names.pcap' \
	'^madlab: map:2: expected a GUID[^\n]*\n$'

on_fabric masks.pcap --set leaf1/0:PortInfo.CapabilityMask=0x8000 -- 'smpquery pi 5 1; smpquery ni 5; smpquery pi 5 0; smpquery pi 5 1'
check "a switch's port 0 holds the masks of its other ports" \
	'madlab dissect -Y "frame.is_response && PortInfoModifier.PortNum == 1" masks.pcap' \
	'^[^\n]*4x NDR, 400[^\n]*\n[^\n]*4x QDR, 40 Gb/s \(.*IsExtendedSpeedsSupported is clear'

for mode in rs-544:rs-fec none:plain; do
	on_fabric fec.pcap --set "hdr1/1:fec=${mode%:*}" --set "leaf2/1:fec=${mode%:*}" -- 'perfquery -T 3 1'
	check "FEC mode ${mode%:*} chooses the ${mode#*:} counters" 'madlab dissect fec.pcap | tail -1' "${mode#*:} layout" assumed
done
check "an unknown mode is said to be assumed" \
	'madlab dissect -Y PortExtendedSpeedsCounters -w - fec.pcap | madlab dissect - | tail -1' 'plain layout assumed'

check "a request whose ID lacks its top half finds its response" \
	'typed "{\"MAD\":{\"TransactionID\":7},\"NodeInfo\":{}}" "{\"MAD\":{\"TransactionID\":\"0x500000007\"},\"NodeInfo\":{\"NumPorts\":1}}" |
	madlab dissect -' 'after #1'
typed '{"LRH":{"SLID":0,"DLID":0},"GRH":{"SGID":"fe80::1","DGID":"fe80::2"},"PathRecord":{}}' >recorded.pcap
check "a recording without LIDs names its ends by GID" 'madlab dissect recorded.pcap' 'fe80::1 > fe80::2'

# seen HEADER SECONDS PACKET-TYPE PSN: a request on one of all the interfaces.
seen() {
	echo "{\"frame\":{\"time\":$2},\"$1\":{\"PacketType\":$3},\"IPv4\":{},\"BTH\":{\"PSN\":$4},
		\"MAD\":{\"TransactionID\":1,\"Method\":\"Get\"},\"PathRecord\":{}}"
}
for header in LinuxCooked LinuxCooked2; do
	typed "$(seen $header 1 4 0)" "$(seen $header 1.1 0 0)" "$(seen $header 2 4 0)" "$(seen $header 2.1 0 0)" \
		"$(seen $header 3 0 1)" >any.pcap
	check "under $header, copies from other interfaces are told from retries" \
		'madlab dissect -T csv -e frame.copy_of -e frame.retries any.pcap | tail -n +2 | xargs' '^, 1, ,1 3, ,2\n'
done
check "stats leaves copies out" 'madlab stats -T json any.pcap | jq -c "[.mads, .retries]"' '^\[3,2\]'
typed "$(seen LinuxCooked 1 4 0)" "$(seen LinuxCooked 1.00001 4 0)" >any.pcap
check "a bond and its port look alike, but no retry comes so soon" 'madlab dissect any.pcap' 'copy of #1'
