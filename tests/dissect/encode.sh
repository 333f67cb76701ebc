#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# madlab encode. sweep.sh brings cut and changed packets back from their JSON.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

on_fabric tools.pcap --sm -- "$diagnostics"
check "what the tools and opensm send comes back as the same file" 'madlab dissect -K -T json tools.pcap | madlab encode | cmp - tools.pcap'
for form in . '-S .' '-s .' '-j -c .'; do
	check "also through jq $form" "madlab dissect -K -T json \"\$samples/sa.pcap\" | jq $form | madlab encode | cmp - \"\$samples/sa.pcap\""
done
check "an edited packet gets new CRCs" 'madlab dissect -K -T json "$samples/ndr.pcap" | jq ".PortInfo.LID = 77" | madlab encode |
	madlab dissect -Y "!frame.bad_icrc && !frame.bad_vcrc" -e PortInfo.LID - | xargs' '^77 77\n'
check "a byte order mark, CRLF, comments and blank lines" \
	'printf "\xef\xbb\xbf# two\r\n\r\n{\"NodeInfo\":{}},\r\n{\r\n\"PortInfo\":{}}" | madlab encode | madlab dissect -e frame.attribute - | xargs' \
	'^NodeInfo PortInfo\n'

# Each line has fields, their values and the object that is typed.
while read -r -u 7 fields values object; do
	check "$object" 'madlab encode <<<"$object" | madlab dissect -e${fields//,/ -e} - | tail -1 | tr "\t" " "' "^${values//\// }\n"
done 7<<'END'
frame.class,frame.method,LRH.VL,BTH.DestQP,LRH.SLID,LRH.DLID Subn/Get/15/0/1/2 {"PortInfo": {}}
frame.method,PortInfo.PortState,PortInfo.GIDPrefix GetResp/4/0xfe80000000000000 {"portinfo": {"portstate": "active"}}
frame.request,LRH.SLID,LRH.DLID 1/9/1 {"LRH": {"DLID": 9}, "NodeInfo": {}} {"NodeInfo": {"NumPorts": 2}}
frame.class,MAD.ClassVersion,DETH.Q_Key,BTH.DestQP SubnAdm/2/0x80010000/1 {"MAD": {"AttributeID": "PathRecord"}}
frame.class,frame.destination,MAD.HopCount,LRH.DLID SubnDirected/dr:0,1,3/2/65535 {"DirectedRoute": {"InitialPath": "0,1,3"}, "NodeInfo": {}}
frame.class,frame.attribute Perf/ClassPortInfo {"MAD": {"MgmtClass": "Perf"}, "ClassPortInfo": {}}
frame.class,Vendor.OUI SysStat/0x001405 {"SysStatHostInfo": {}}
frame.method,Trap128.LID Trap/5 {"Notice": {"Trap128": {"LID": 5}, "TrapNumber": "LinkStateChange"}}
PortInfo.NeighborMTU,PortInfo.LinkWidthEnabled,PortInfo.ClientReregister 5/0x03/1 {"PortInfo": {"NeighborMTU": 4096, "LinkWidthEnabled": "1x|4x", "ClientReregister": true}}
frame.method,frame.records,SA.AttributeOffset,RMPP.SegmentNumber GetTableResp/3/14/2 {"NodeRecord": [{}, {}, {}]}
frame.variant rs-fec {"PortExtendedSpeedsCounters": {"PortFECUncorrectableBlockCounter": 1}}
frame.len,frame.cap_len,frame.truncated 290/60/1 {"frame": {"cap_len": 60}, "NodeInfo": {}}
END
check "tshark accepts the lengths and checksums of RoCE" 'typed "{\"Ethernet\":{},\"ReadyToUse\":{}}" >roce.pcap &&
	tshark -o ip.check_checksum:TRUE -r roce.pcap -V' 'checksum status: Good.*ReadyToUse' 'Malformed|Expert'

echo old >kept.pcap
while IFS='|' read -r -u 7 object cause; do
	printf '{"NodeInfo": {}}\n\n%s\n' "$object" >in.json
	check "$object is refused" 'exits 1 madlab encode -w kept.pcap in.json && grep -qx old kept.pcap' "^madlab: in.json:3: [^\n]*${cause}[^\n]*\n\$"
done 7<<'END'
{"PortInof": {}}|did you mean 'PortInfo'
{"paylod": "00"}|did you mean 'payload'
{"PortInfo": {"LinkSpeedExtActiv": 1}}|did you mean 'LinkSpeedExtActive'
{"PortInfo": {"PortState": "Actve"}}|did you mean 'Active'
{"frame": {"tme": 1}, "PortInfo": {}}|did you mean 'time'
{"frame": {"method": "Set"}, "PortInfo": {}}|follows from the headers
{"frame": {"time": -1}, "PortInfo": {}}|frame.time takes seconds
{"frame": {"cap_len": 291}, "PortInfo": {}}|from 0 to 290
{"PortInfo": {"LID": 70000}}|70000 does not fit LID
{"PortInfo": {"LID": -1}}|whole number
{"PortInfo": {"LID": 1.5}}|whole number
{"PortInfo": {"LID": 1, "lid": 2}}|twice
{"PortInfo": {"LID": 1, "LID": 2}}|twice
{"LRH": {}, "LRH": {}}|'LRH' is there twice
{"frame": {"len": 1, "len": 2}}|'len' is there twice
{"PortInfo": {"LID\u0000x": 1}}|holds .u0000
[{"NodeInfo": {}}, 4]|element 2: expected an object
{"PortInfo": {"M_Key": "<not displayed>"}}|M_Key holds a masked key.*-K
{"ServiceRecord": {"ServiceKey": "<not displayed>"}}|ServiceKey holds a masked key.*-K
{"PortInfo": {}, "payload": "<not displayed>"}|payload holds a masked key.*-K
{"PortInfo": {}, "reserved": {"MAD": "<not displayed>"}}|reserved holds a masked key.*-K
{"PortInfo": 4}|takes an object
{"PortInfo": [{}]}|only the SA has tables
{"PortInfo": {}, "NodeInfo": {}}|one attribute
{"PortInfo": {"LID": 1}, "payload": "00"}|either a payload
{"MAD": {"MgmtClass": "Perf"}, "PortInfo": {}}|class 0x04 has no PortInfo
{"SA": {}, "PortInfo": {}}|class 0x01 has no SA
{"Notice": {"TrapNumber": 144, "Trap128": {}}}|no Trap128 with this TrapNumber
{"Notice": {"IssuerGID": "fe80::1"}}|no room for IssuerGID
{"GUIDInfo": {"GUID": [1, 2, 3, 4, 5, 6, 7, 8, 9]}}|up to 8 values
{"CableInfo": {}, "payload": "xyz"}|hex digits
{"LRH": {}, "IPv4": {}}|either an LRH or IPv4
{"\u001b[2J": {}}|'\?\[2J'
{}|expected an object
{PortInfo: {}}|column \d: not JSON
{"PortInfo": {}|not JSON
END
check "an error in a long object names its line" 'printf "{\n\"PortInfo\":\n{,}}" | exits 1 madlab encode' 'standard input:3: .*starts on line 1'
check "an empty input leaves the output alone" 'exits 1 madlab encode -w kept.pcap /dev/null && grep -qx old kept.pcap' 'no packets'
check "a missing file" 'exits 1 madlab encode missing' '^madlab: missing: No such file or directory\n$'
check "the input is never overwritten" 'exits 1 madlab encode -w in.json in.json' 'also an input'
check "deep nesting is refused" 'endless "" "[" | exits 1 madlab encode' 'depth'

typed '{"SMP": {"M_Key": 7}, "NodeInfo": {}}' >key.pcap
check "a masked key is refused" 'madlab dissect -T json key.pcap >masked.json && exits 1 madlab encode masked.json' 'M_Key holds a masked key.*-K'
check "with -K it comes back" 'madlab dissect -K -T json key.pcap | madlab encode | madlab dissect -e SMP.M_Key -' '^0x0+7\n'
check "text may look like a masked key" \
	'typed "{\"NodeDescription\": {\"NodeString\": \"<not displayed>\"}}" | madlab dissect -' '"<not displayed>"'

# endless START TEXT prints START, and then TEXT for ever.
check "an endless object is refused" 'endless "{\"PathRecord\": [" 0, | exits 1 madlab encode' 'input:1: .*more than 384 MiB'
check "and an endless string" 'endless "{\"payload\": \"" 00 | exits 1 madlab encode' 'input:1: .*longer than 1 MiB'
check "and endless members" 'endless "{" "\"a\": 0," | exits 1 madlab encode' 'input:1: .*more than 2048 members'
check "an array is read one element at a time" \
	'endless "[{\"NodeInfo\": {}}, {\"Nothing\": {}}" ", {}" | exits 1 madlab encode' "element 2: no header or attribute 'Nothing'"
check "records beside a payload are not kept" '{ endless "{\"payload\": \"01\", \"PathRecord\": [" 0, | head -c 60000033 && echo "0]}"; } |
	madlab encode | madlab dissect -' 'GetTableResp\(PathRecord\)'
check "a table of many records" 'jq -nc "{LinkRecord: [range(100000) | {ToLID: (. % 1000)}]}" | madlab encode |
	madlab dissect -Y frame.records -e frame.records -' '^100000\n'
