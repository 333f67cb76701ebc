#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Display filters.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

madlab encode -w c.pcap <<'END'
{"PortInfo": {}}
{"frame": {"time": 0.004}, "PortInfo": {"LID": 2, "CapabilityMask": "IsSM|IsTrapSupported", "LinkSpeedExtActive": "NDR"}}
{"LRH": {"DLID": 3}, "NodeDescription": {}}
{"NodeDescription": {"NodeString": "leaf \"one\""}}
{"PathRecord": [{"DLID": 7, "DGID": "fe80::7"}, {"DLID": 8}]}
{"MAD": {"Status": "Busy"}, "PortCounters": {}}
{"P_KeyTable": {"P_Key": [65535, 32769]}}
{"PortInfoRecord": [{"PortInfo": {"LID": 9}}]}
{"IPv4": {"Source": "10.0.0.1"}, "ConnectRequest": {"ServiceID": "0x1061c06"}}
END

while read -r -u 7 frames filter; do
	check "$filter" 'madlab dissect -Y "$filter" -e frame.number c.pcap | paste -sd, &&
		madlab dissect -e frame.number -c 1 c.pcap' "^${frames#-}\n1\n\$"
done 7<<'END'
1,2,8 PortInfo
2 portinfo.linkspeedextactive == ndr
2 PortInfo.LID == 0x2
8 PortInfo.LID != 2
2,8 PortInfo.LID > 0
2,8 PortInfo.LID ge 2
2 PortInfo.LID <= 2
- PortInfo.LID < 2
1,2,8 PortInfo.LID
- PortInfo.LID == 3
8 PortInfoRecord.PortInfo.LID
2 PortInfo.CapabilityMask & 2
2 PortInfo.CapabilityMask & IsSM
8 (PortInfo.CapabilityMask & 0x2) == 0
2 PortInfo.CapabilityMask.IsSM
2 PortInfo.CapabilityMask == IsSM|IsTrapSupported
2,8 PortInfo.LID in {2, 5..9}
8 PortInfo.LID not in {2 7}
6 MAD.Status != 0
6 MAD.Status == Busy && MAD.MgmtClass == Perf
5,8 MAD.Method == GetTableResp
3,4 MAD.AttributeID == NodeDescription && MAD.MgmtClass == Subn
1,3,4 frame.number == 1 || frame.number > 2 && frame.number < 5
3,4 (frame.number == 1 or frame.number > 2) and NodeDescription
9 !LRH
9 not (LRH || GRH)
4 NodeDescription.NodeString == "leaf \"one\""
4 NodeDescription.NodeString contains 'one'
5 PathRecord.DLID == 8
- PathRecord.DLID != 8
5 PathRecord.DLID !== 8
5 PathRecord.DGID == fe80::7
5 frame.records == 2
7 P_KeyTable.P_Key[1] == 0x8001
- P_KeyTable.P_Key[0] == 0x8001
2 frame.latency > 3.5ms
9 IPv4.Source == 10.0.0.1
9 IPServiceID.DestinationPort == 7174
4 NodeDescription.NodeString matches "^LEAF\s.o"
- NodeDescription.NodeString ~ "(?-i)LEAF"
4 frame contains "one\"\x00"
8 PortInfo.LID > PortInfo.LMC && PortInfo.LID > frame.number
2 frame.time_delta == 4ms
2 frame.time == "1970-01-01T01:00:00.004+01:00"
2 frame.time == "Jan  1, 1970 00:00:00.004 UTC"
3,4 frame.node == lid:3 && frame.number < 5
2,8 infiniband.portinfo.lid in {2, 9}
END

while IFS='|' read -r -u 7 filter cause; do
	check "$filter is refused" 'exits 2 madlab dissect -Y "$filter" c.pcap' "^madlab: filter, column ${cause}[^\n]*\n\$"
done 7<<'END'
PortInfo.LinkSpeedExtActiv == NDR|1: .*did you mean 'LinkSpeedExtActive'
PortInof.LID|1: .*did you mean 'PortInfo'
frame.latancy|1: .*did you mean 'latency'
PortInfo.PortState == Actve|23: .*did you mean 'Active'
PortInfo.LID = 2|14: .*did you mean '=='
PortInfo.LID == 70000|17: .*does not fit
PortInfo.LID ==|16: expected a value
(PortInfo|10: expected '\)'
PortInfo.LID in {1|19: expected '}'
PortInfo == 1|13: only a field
frame.source == "lid|17: .*no closing quote
MAD.TID == 1|1: .*did you mean 'TransactionID'
infiniband.portinfo.lidd|1: .*did you mean 'LID'
infiniband.invariant.crc|1: .*frame.bad_icrc
frame[0] == 1|1: .*frame contains
frame == 1|10: .*only 'contains' or 'matches'
frame matches "("|15: bad regular expression
frame.time > "2026-02-30"|14: .*no time such as
LRH.SLID == GRH.SGID|13: .*another kind of value
LRH.SLID == LRH.DLDI|13: .*did you mean 'DLID'
LinearForwardingTable.Port[49152]|1: .*takes a LID
END

# frames FILTER [FILE]... prints the numbers of those that match.
frames() {
	madlab dissect -Y "$1" -e frame.number "${@:2}" | paste -sd,
}

madlab encode -w get.pcap <<'END'
{"MAD": {"Method": "Get"}, "PortInfo": {"LID": 7}}
{"MAD": {"Method": "Set"}, "PortInfo": {"LID": 0}}
{"MAD": {"Method": "Get"}, "SMInfo": {"Priority": 3}}
{"MAD": {"Method": "Get"}, "PortCounters": {"PortSelect": 0, "SymbolErrorCounter": 5}}
{"MAD": {"Method": "GetTable"}, "SA": {"ComponentMask": "0x10"}, "PathRecord": {"DLID": 0, "SLID": 4}}
{"MAD": {"Method": "GetTable"}, "SA": {"ComponentMask": "0x10"}, "NodeRecord": {"NodeInfo": {"NodeType": 2}}}
END
while read -r -u 7 frames filter; do
	check "in requests, $filter" 'frames "$filter" get.pcap' "^$frames\n\$"
done 7<<'END'
2 PortInfo.LID < 8
3 SMInfo.Priority == 3
4 PortCounters.PortSelect == 0
5 PathRecord.DLID == 0
6 NodeInfo.NodeType == Switch
2 frame.number == 2 || PortCounters.SymbolErrorCounter >= 0 || PathRecord.SLID >= 0 || NodeInfo.NumPorts == 0 || SMInfo.ActCount == 0
END

on_fabric lost.pcap -- 'smpquery nd 2; madlab ctl fault leaf1 attr=SwitchInfo drop=100%
	smpquery -t 10 -D si 0,1; smpquery -D ni 0,1; smpquery -D nd 0,1; smpquery -D pi 0,1'
check "frame.unanswered finds each try of a lost request" \
	'frames frame.unanswered lost.pcap >got && frames SwitchInfo lost.pcap | diff - got && cat got' '^\d+,\d+,\d+\n'
madlab dissect -c 1 -w first.pcap lost.pcap
madlab dissect -Y 'frame.number == 2' -w second.pcap lost.pcap
check "a request at the end is unanswered" 'frames frame.unanswered first.pcap -2' '^1\n'
check "unless the next file has the answer" 'frames "frame.unanswered || frame.is_response" first.pcap second.pcap' '^2\n$'
check "a pipe cannot be read twice" 'exits 1 madlab dissect -Y frame.unanswered <(cat lost.pcap)' 'to a file'
guid=$(madlab dissect -Y 'NodeInfo && frame.is_response' -e NodeInfo.NodeGUID lost.pcap | tail -1)
for node in 'frame.node == leaf1' "frame.node_guid == $guid"; do
	check "$node holds in both directions" \
		'madlab dissect -Y "PortInfo && $node" -e frame.method lost.pcap | xargs' '^Get GetResp\n'
done

madlab encode -w routes.pcap <<'END'
{"MAD": {"Method": "Set", "AttributeModifier": 0}, "LinearForwardingTable": {"Port": [0, 7]}}
{"MAD": {"Method": "Set", "AttributeModifier": 2}, "LinearForwardingTable": {"Port": [0, 7]}}
{"LinearForwardingTableRecord": [{"BlockNum": 1}, {"BlockNum": 2, "LinearForwardingTable": {"Port": [0, 7]}}]}
{"MAD": {"Method": "Set", "AttributeModifier": "0x10000001"}, "MulticastForwardingTable": {"PortMask": [0, 6]}}
END
check "a forwarding table's index is the LID" 'frames "LinearForwardingTable.Port[129] == 7" routes.pcap' '^2,3\n'
check "or the multicast LID" 'frames "MulticastForwardingTable.PortMask[0xc021] == 6" routes.pcap' '^4\n'
check "in the tree too" 'madlab dissect -V routes.pcap' \
	'Port\[0..15\]: 0 7 .*Port\[128..143\]: 0 7 .*Port\[64..79\]: 0 0 .*Port\[128..143\]: 0 7 .*PortMask\[49184..49191\]'

check "-O unfolds what it names" 'madlab dissect -O PortInfo,infiniband.lrh -Y PortInfoRecord c.pcap' \
	'LRH\n    VL.*\n  BTH\n  DETH\n  MAD\n.* LID: 9'
while IFS='|' read -r -u 7 options advice; do
	check "$options is answered" "exits 2 madlab dissect $options c.pcap" "$advice"
done 7<<'END'
-q -z expert|madlab check
-z io,stat,1|madlab stats
-i ib0|tcpdump
-2 -R PortInfo|with -Y
-T ek|-T json
-e _ws.col.Info|summary lines
-e LRH.VL -E quote=x|n.d.s
-t x|udoy
-O PortInof|did you mean 'PortInfo'
END

nested() {
	printf -v blanks '%*s' "$1" ''
	echo "${blanks// /$2}PortInfo${blanks// /$3}"
}
check "100 brackets are allowed" 'madlab dissect -Y "$(nested 100 \( \))" c.pcap' PortInfo
check "101 are not" 'exits 2 madlab dissect -Y "$(nested 101 \( \))" c.pcap' 'nested more than 100 deep'
check "nor are 100,000 negations" 'exits 2 madlab dissect -Y "$(nested 100000 !)" c.pcap' 'nested more than 100 deep'
check "nor 10,001 tests" 'exits 2 madlab dissect -Y "$(nested 10000 "LRH||")" c.pcap' 'more than 10000 tests'
check "-c counts matches" 'madlab dissect -c 2 -Y "frame.number > 3" -e frame.number c.pcap | xargs' '^4 5\n'
