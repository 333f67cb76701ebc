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
1,8 PortInfo.LID != 2
2,8 PortInfo.LID > 0
2,8 PortInfo.LID ge 2
1,2 PortInfo.LID <= 2
1 PortInfo.LID < 2
- PortInfo.LID == 3
8 PortInfoRecord.PortInfo.LID
2 PortInfo.CapabilityMask & 2
2 PortInfo.CapabilityMask & IsSM
1,8 (PortInfo.CapabilityMask & 0x2) == 0
2 PortInfo.CapabilityMask.IsSM
2 PortInfo.CapabilityMask == IsSM|IsTrapSupported
2,8 PortInfo.LID in {2, 5..9}
1 PortInfo.LID not in {2 9}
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
