#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# query, on the built-in fabric: ndr1 (LID 1) and ndr2 on leaf1 (5), hdr1 (3) on leaf2 (6).
# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"

query() { tool madlab query "$@"; }

# pick JQ ARGUMENT...
pick() { query -T json "${@:2}" | jq -cr ".[] | $1" | xargs; }

# changes TARGET ATTRIBUTE MODIFIER OPTION... prints the fields that differ after a Set.
changes() {
	query -K "${@:1:3}" >before && query "$@" >/dev/null && query -K "${@:1:3}" >after &&
		exits 1 diff before after | sed -n 's/^> *//p' | grep -v 'Pkts\|Data'
}

# sent ARGUMENT... prints the attribute of each Set that query sends.
sent() {
	tool madlab record -w sent.pcap -- madlab query "$@" >/dev/null &&
		madlab dissect -Y 'MAD.Method == 2' -T json sent.pcap | jq -c ".$2"
}

fresh
for target in lid:3 LID:0x3 guid:0x0002c900ab000301 guid:0x0002c900ab000300 dr:0,1,33,2,1; do
	check "$target" "query $target NodeDescription" '^NodeDescription\n  NodeString: "hdr1"\n$'
done
check 'the local node' 'pick .NodeString dr:0 nodedescription' '^ndr1\n$'
check 'the manager' 'query sm SMInfo' 'SMState: Master'
check 'NodeInfo as smpquery has it' 'pick .NodeGUID lid:6 NodeInfo && tool smpquery nodeinfo 6' \
	'^(0x\w{16})\n.*\nGuid:\.+\1\n'
check 'a switch port, without the QDR that old managers are told' 'query lid:5 PortInfo 1' \
	'LinkSpeedActive: 0x0\n.*LinkSpeedExtActive: 0x8 \(NDR\)'
check 'the HDR and NDR FEC masks' 'ctl set leaf1/1 PortInfoExtended.HDRFECModeSupported=0x18 \
	PortInfoExtended.NDRFECModeSupported=0x11 && query lid:5 PortInfoExtended 1' \
	'HDRFECModeSupported: 0x0018 \(LL-RS, RS-544\)\n  HDRFECModeEnabled: 0x0010.*NDRFECModeSupported: 0x0011'
check 'a block of a table' 'pick ".Port[3]" lid:5 LinearForwardingTable 0' '^33\n$'
check 'counters take the port as the modifier' 'ctl set leaf2/2 PortCounters.PortRcvErrors=42 &&
	pick ".PortSelect, .PortRcvErrors" lid:6 PortCounters 2' '^2 42\n$'
check 'counters by path' 'pick .PortRcvErrors dr:0,1,33,2 PortCounters 2' '^42\n$'
check "an adapter's own counters" 'pick .PortSelect lid:3 PortCountersExtended' '^1\n$'
check 'RS-FEC counters' 'query lid:6 PortExtendedSpeedsCounters 1' 'PortFECCorrectedSymbolCounter'
check 'plain FEC counters' 'ctl set leaf2/2 fec=firecode && query lid:6 PortExtendedSpeedsCounters 2' \
	'ErrorDetectionCounterLane' 'PortFECCorrectedSymbolCounter'
check 'ClassPortInfo of the PMA, the SA and a named class' 'pick .CapabilityMask lid:1 ClassPortInfo &&
	pick .ClassVersion sm ClassPortInfo && pick .ClassVersion lid:1 CC.ClassPortInfo' '^23040\n2\n2\n$'
check 'a vendor attribute' 'query lid:1 GeneralInfo' 'PSID: "MT_0000000838"'
check 'an attribute of your own' 'echo "[{attribute: Mine, class: [Subn, SubnDirected], id: 0xff10,
	size: 4, fields: [{name: A, at: 0, bits: 8}]}]" >mine.yaml &&
	exits 1 query --schema mine.yaml lid:1 Mine' 'lid:1: Mine: answered with UnsupportedAttribute'

check 'an SA table' 'pick .NodeDescription.NodeString sm NodeRecord' \
	'^ndr1 ndr2 hdr1 hdr2 leaf1 leaf2 spine\n$'
check 'a table of many segments' 'query sm PortInfoRecord | grep -c ^PortInfoRecord' '^178\n$'
check '--where' 'pick .LID sm NodeRecord --where NodeInfo.NodeType=Switch \
	--where NodeRecord.NodeInfo.NumPorts=65' '^5 7\n$'
check '--where by text' 'pick .LID sm NodeRecord --where NodeDescription.NodeString=hdr2' '^4\n$'
check '--where by CapabilityMask2' \
	'pick .EndportLID sm PortInfoRecord --where PortInfo.CapabilityMask2=0x432' '^1 2\n$'
check 'a path' 'query sm PathRecord --where SLID=1 --where DLID=3' 'Rate: 200 Gb/s'
check 'an empty table' \
	'query sm NodeRecord --where LID=1 | grep -c NodeGUID && query sm NodeRecord --where LID=99' '^1\n$'
check 'without --set, no Set' 'sent lid:5 PortInfo 1 && madlab dissect -e frame.method sent.pcap | sort -u' '^Get\nGetResp\n$'

fresh --set leaf1/2:enabled-width=2x --set ndr2:PortInfo.P_KeyViolations=5
check 'a Set changes one field' 'changes lid:5 PortInfo 2 --set HOQLife=9' '^HOQLife: 9\n$'
check 'a Set of an adapter keeps its violation counts' \
	'changes lid:2 PortInfo 1 --set SubnetTimeOut=7 --set VLHighLimit=3' \
	'^VLHighLimit: 3\nSubnetTimeOut: 7\n$'
check 'a Set says "no change" for states and Enabled fields' 'sent lid:5 PortInfo 2 --set HOQLife=8' \
	'"LinkWidthEnabled":0,.*"PortState":0,"PortPhysicalState":0,"LinkDownDefaultState":0,.*"LinkSpeedEnabled":0,"NeighborMTU":5,.*"OperationalVLs":0,.*"ClientReregister":0,.*"LinkSpeedExtEnabled":0}'
check 'the link stayed up' 'ctl get leaf1/2 PortCounters.LinkDownedCounter' '^0\n$'
check 'an extended speed' 'changes lid:5 PortInfo 2 --set "LinkSpeedExtEnabled=EDR|HDR"' \
	'^LinkSpeedExtEnabled: 0x06 \(EDR, HDR\)\n$'
check 'a state' 'query lid:5 PortInfo 2 --set PortState=Down >/dev/null && ctl get ndr2/1 speed' '^hdr\n$'
check 'a Set leaves PortStateChange set' 'ctl set leaf2 SwitchInfo.PortStateChange=1 &&
	changes lid:6 SwitchInfo 0 --set LifeTimeValue=12' '^LifeTimeValue: 12\n$'
check 'one element of a table' 'query lid:1 P_KeyTable --set "P_Key[2]=0x8002" >/dev/null &&
	pick ".P_Key[0:4][]" lid:1 P_KeyTable' '^65535 0 32770 0\n$'
ctl set leaf2/1 PortCounters.{SymbolErrorCounter,PortRcvErrors,PortXmitWait}=7 \
	'PortVLXmitWaitCounters.PortVLXmitWait['{0,1,2}']=7'
check 'one counter is cleared' 'changes lid:6 PortCounters 1 --set PortRcvErrors=0' '^PortRcvErrors: 0\n$'
check 'one of CounterSelect2' 'changes lid:6 PortCounters 1 --set PortXmitWait=0' '^PortXmitWait: 0[^\n]*\n$'
check 'one of an array' 'pick ".PortVLXmitWait[0:3][]" lid:6 PortVLXmitWaitCounters 1 \
	--set "PortVLXmitWait[1]=0"' '^7 0 7\n$'
check 'a refused Set' 'exits 1 query lid:5 PortInfo 2 --set LinkWidthEnabled=12x' 'InvalidValue'

fresh --set leaf2:PortInfo.M_Key=0x5ec2e7 --set leaf2:PortInfo.M_KeyProtectBits=1
check 'text masks keys' 'query lid:6 PortInfo -y 0x5ec2e7' 'M_Key: <not displayed>' 5ec2e7
check 'JSON masks them' 'query lid:6 PortInfo -y 0x5ec2e7 -T json &&
	query sm PortInfoRecord -T json && query sm SMInfo -T json' '"M_Key":"<not displayed>"' 5ec2e7
check 'a key that is named is shown' 'query lid:6 PortInfo -y 0x5ec2e7 --set M_Key=0x5ec2e7' 'M_Key: 0x0+5ec2e7'
check 'a snapshot has no key, and loads' 'tool madlab snapshot -y 0x5ec2e7 | tee keyed.yaml && on keyed.yaml true' \
	leaf2 '5ec2e7|6210279|not displayed'
check '--show-keys' 'pick .M_Key lid:6 PortInfo -y 0x5ec2e7 -K' '^0x0+5ec2e7\n$'
check 'a Set keeps the key' 'changes -y0x5ec2e7 lid:6 PortInfo --set SubnetTimeOut=7' '^SubnetTimeOut: 7\n$'
check 'a Set without it cannot wipe it' 'exits 1 query lid:6 PortInfo --set SubnetTimeOut=8 -t 10 &&
	ctl get leaf2 PortInfo.M_Key' 'timed out\n0x0+5ec2e7\n$'

printf '%s\n' 'nodes: {"a[0-1]": {host: h}, two: connectx-3, x: connectx-8, sw: quantum-3}' \
	'links: ["a[0-1]/1 -- sw/[1-2]", "two/[1-2] -- sw/[3-4]", x/1 -- sw/5]' >hosts.yaml
fresh -f hosts.yaml
check '-C' 'pick .NodeString -C mlx5_1 dr:0 NodeDescription' '^a1\n$'
check '-P' 'SIM_HOST=two pick .LocalPortNum -P 2 dr:0,2 NodeInfo' '^4\n$'
check "a ConnectX-8's two devices" 'SIM_HOST=x pick .PortSelect dr:0,1 PortCounters 5' '^5\n$'

fresh --cold
check 'a path needs no manager' 'query dr:0,1 PortInfo 1' 'PortState: Init'
check 'the SA does' 'exits 1 query sm NodeRecord' 'knows of no subnet manager'
check 'counters need a LID' 'exits 1 query dr:0,1 PortCounters 1' 'dr:0,1 has no LID'

fresh --sm
check "opensm's tables" 'query sm NodeRecord | grep -c ^NodeRecord &&
	pick .Options sm PortInfoRecord --where PortInfo.LinkSpeedExtActive=HDR \
	--where PortNum=33' '^7\n128\n$'
check 'a GUID through opensm' 'pick .NodeString guid:0x0002c900ab000301 NodeDescription' '^hdr1\n$'

fresh
fails() { check "$2" "exits $1 query -t 10 $2" "^madlab[^\\n]*$3"; }
fails 1 'lid:99 NodeInfo' 'lid:99: no answer about NodeInfo; timed out'
fails 1 'dr:0,1,9 NodeInfo' 'dr:0,1,9: no answer'
fails 1 'guid:0x99 NodeInfo' 'knows no port or node with GUID 0x0+99'
fails 1 'lid:1 SwitchInfo' 'status 0x000c'
fails 1 'lid:1 NodeRecord' "the SA's target is 'sm'"
fails 1 '-C mlx9_9 lid:1 NodeInfo' 'no InfiniBand device mlx9_9'
fails 2 'lid:1' 'give a target and an attribute'
fails 2 '1 NodeInfo' 'is not a target'
fails 2 'lid:0xc000 NodeInfo' 'a LID is a number from 1'
fails 2 'dr:1,2 NodeInfo' 'a path is 0 and'
fails 2 'lid:1 PortInfi' "did you mean 'PortInfo'"
fails 2 'lid:1 LRH' 'LRH is not an attribute'
fails 2 'lid:1 PortInfo --set HOQLive=1' "did you mean 'HOQLife'"
fails 2 'lid:1 PortInfo --set HOQLife=32' 'does not fit'
fails 2 'lid:1 PortInfo --set CapabilityMask=0' 'read-only'
fails 2 'lid:1 PortCounters --set PortRcvErrors=1' 'can only be set to 0'
fails 2 'sm PortInfoRecord --set PortInfo.LID=1' 'cannot be set'
fails 2 'sm SwitchInfoRecord --where SwitchInfo.LinearFDBCap=1' 'cannot select by LinearFDBCap'
madlab down lab
