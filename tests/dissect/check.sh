#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Each finding of madlab check is caused, and what only looks like one is not reported.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

# finds NAME LINE: c.pcap has this finding, and with a third argument others too.
finds() {
	local line="(?m)^$2"

	[[ $3 ]] || line="^$2[^\n]*\nmadlab: 1 finding in"
	check "$1" 'exits 3 madlab check c.pcap' "$line"
}

clean() {
	check "$1" 'madlab check c.pcap' '^madlab: no findings in \d+ MADs?\n$'
}

on_fabric c.pcap --sm -- true
clean "a healthy opensm bring-up"
on_fabric c.pcap --cold -- 'opensm -o -f /dev/null'
clean "an opensm that starts and stops"
on_fabric c.pcap --sm -- "$diagnostics"
clean "the diagnostics under opensm"
on_fabric c.pcap -- "$diagnostics; madlab run -n hdr2 -- ibnetdiscover; smpquery -D pi 0 1"
clean "the diagnostics under the built-in manager, from two hosts"
on_fabric c.pcap -- 'sminfo; madlab run -n hdr1 -- opensm -o -r -l 1 -f /dev/null; ibnetdiscover'
clean "a manager that gives out new LIDs"
on_fabric c.pcap -- 'ibnetdiscover; madlab ctl connect ndr2/1 leaf2/5; ibnetdiscover'
clean "a cable that is moved"
on_fabric c.pcap -- 'ibnetdiscover; madlab ctl set ndr2/1 speed=hdr; smpquery -D pi 0,1 2; ibnetdiscover'
clean "an adapter that is swapped for a slower one"
on_fabric c.pcap --set leaf1:device=quantum-3 --set ndr2:device=connectx-8 -- 'ibnetdiscover; iblinkinfo'
clean "an XDR link"
for topology in ${MADLAB_REAL_FILES:+"$MADLAB_REAL_FILES"/topologies/*}; do
	on_fabric c.pcap -f "$topology" -- ibnetdiscover
	clean "${topology##*/}"
done

on_fabric c.pcap -- 'ibnetdiscover; madlab ctl fault hdr1 silent; smpquery -t 5 nodeinfo 3'
finds "an unanswered request" 'unanswered: frame \d+: lid:3 "hdr1" did not answer SubnGet\(NodeInfo\) in \d+ tries'
check "as JSON" 'exits 3 madlab check -T json c.pcap | jq -c "[.finding, .frame_count, .text]"' '\["unanswered",1,"lid:3 \\"hdr1\\" did not'
check "a failure to read outranks findings" 'exits 1 madlab check c.pcap missing' 'missing: No such.*unanswered'
on_fabric c.pcap -- 'madlab ctl fault hdr1 silent; for i in 1 2 3 4 5 6; do smpquery -t 2 nodeinfo 3; done'
finds "a retry storm" 'retry-storm: frames [\d, ]+ and \d+ more: requests to lid:3 ' more
typed '{"NodeInfo":{}}' '{"frame":{"time":1},"NodeInfo":{"NumPorts":1}}' '{"PortInfo":{}}' >c.pcap
check "a request at the very end is not judged" 'madlab check c.pcap' 'too soon to judge 1 open request\n.*no findings'

on_fabric c.pcap -- 'madlab ctl fault hdr1 status=busy; smpquery nodeinfo 3; smpquery nodeinfo 3'
finds "an error status" 'error-status: frames 2, 4: lid:3 answered SubnGetResp\(NodeInfo\) with the status Busy'
typed '{"MAD":{"Status":"NoRecords"},"PathRecord":{}}' >c.pcap
finds "no path" 'error-status: .*NoRecords'
typed '{"MAD":{"Status":"NoRecords"},"ServiceRecord":{}}' '{"MAD":{"Status":"Redirect"},"PortCounters":{}}' \
	'{"MAD":{"Status":"UnsupportedAttribute"},"MlnxExtPortInfo":{}}' >c.pcap
clean "statuses that are ordinary answers"

crcs=$(typed '{"NodeInfo":{"NumPorts":1}}' | tail -c 6 | hex)
typed "{\"NodeInfo\":{\"NumPorts\":2},\"trailer\":\"$crcs\"}" >c.pcap
finds "bad CRCs" 'bad-crc: frame 1: a packet from lid:2 to lid:1 has a wrong ICRC and VCRC'
typed "{\"LRH\":{\"VL\":0},\"NodeInfo\":{\"NumPorts\":1},\"trailer\":\"$crcs\"}" >c.pcap
finds "a bad VCRC" 'bad-crc: .* wrong VCRC'
typed "$(yes '{"NodeInfo":{}}' | head -n 9000 | sed "7000s/}$/,\"trailer\":\"$crcs\"}/")" >c.pcap
check "a bad CRC far into a file" 'exits 3 madlab check c.pcap' '(?m)^bad-crc: frame 7000: '
typed '{"Ethernet":{},"ReadyToUse":{},"trailer":"01020304"}' >c.pcap
finds "a bad ICRC in RoCE" 'bad-crc: .*192.0.2.1 .* wrong ICRC,'

jq -n '{PathRecord: [range(10) | {}]}' | madlab encode | madlab dissect -K -T json - >segments
while IFS='@' read -r -u 7 change sentence; do
	jq -s "$change" segments | madlab encode -w c.pcap
	finds "RMPP: $sentence" "broken-rmpp: .*$sentence"
done 7<<'END'
del(.[1])@segment 2 is missing
del(.[3])@segment 4 is missing
.[0].RMPP.PayloadLength += 8@do not add up
.[1].RMPP.RMPPFlags = 3@First flag
.[2].RMPP.RMPPVersion = 2@version
.[:2] | .[1].RMPP += {RMPPType: "Abort", RMPPStatus: 126}@aborted: TooManyRetries
END

slow='slow-link: frames? [\d, ]+: (?=.*"hdr1" port 1)(?=.*"leaf2" port 1).* runs at'
on_fabric c.pcap -- 'madlab ctl fault leaf2/1 degrade=edr; ibnetdiscover; ibnetdiscover'
finds "a slow link" "$slow 4x EDR, 100 Gb/s, though both ends support 4x HDR, 200 Gb/s; suspect the cable"
on_fabric c.pcap -- 'madlab ctl fault leaf2/1 degrade=1x; saquery NR; saquery PIR; saquery LR'
finds "a narrow link, in SA records" "$slow 1x HDR"
on_fabric c.pcap --set hdr1/1:enabled-speed=edr -- ibnetdiscover
finds "a link that is held back" "$slow 4x EDR.*no more is enabled"
on_fabric c.pcap -- 'madlab ctl fault leaf2/1 degrade=edr; ibportstate 6 1 query'
finds "a slow link, as ibportstate sees it" 'slow-link: .*4x EDR'

on_fabric c.pcap --set ndr2/1:PortInfo.CapabilityMask2=0x22 -- ibnetdiscover
finds "a speed without its capability" 'capability: .*"ndr2" port 1 says that it runs at 4x NDR.*IsLinkSpeedNDRSupported is clear'
on_fabric c.pcap --set leaf2/0:PortInfo.CapabilityMask2=0 -- ibnetdiscover
finds "on a switch" 'capability: frames .*"leaf2" .*IsLinkSpeedHDRSupported is clear'
on_fabric c.pcap --set hdr1/1:PortInfo.LinkSpeedExtSupported=EDR -- 'smpquery pi 3 1'
finds "a speed that is not supported" 'capability: .*4x HDR, 200 Gb/s, which it does not support'

on_fabric c.pcap --set hdr2/1:PortInfo.LID=2 -- ibnetdiscover
finds "a duplicate LID" 'duplicate-lid: frames \d+, \d+: .*"ndr2" and .*"hdr2" both have LID 2'
on_fabric c.pcap -- ibnetdiscover
madlab dissect -K -T json c.pcap | jq 'if .PortInfo.LID == 2 then .PortInfo.LMC = 1 else . end' | madlab encode -w c.pcap
finds "a LID in another port's range" 'duplicate-lid: .*"ndr2" and .*"hdr1" both have LID 3'

node_info() {
	echo "{\"DirectedRoute\":{\"InitialPath\":\"$1\"},\"NodeInfo\":{\"NodeGUID\":$2,\"PortGUID\":$3,\"LocalPortNum\":1}}"
}
guid=$(madlab run -- smpquery nodeinfo 3 | sed -n 's/^Guid:\.*//p')
on_fabric c.pcap --set "hdr2:NodeInfo.NodeGUID=$guid" -- ibnetdiscover
finds "a duplicate node GUID" "duplicate-guid: .*GUID $guid: its port 1 is cabled both to .*\"leaf2\" port 1 and to .*\"leaf2\" port 2"
typed "$(node_info 0 1 9)" "$(node_info 0,1 2 9)" >c.pcap
finds "a duplicate port GUID" 'duplicate-guid: frames 1, 2: .*port GUID 0x0+9'

sm_info() {
	echo "{\"LRH\":{\"SLID\":$1},\"SMInfo\":{\"GUID\":$1,\"SMState\":\"$2\"}}"
}
typed "$(sm_info 3 Master)" "$(sm_info 4 Master)" "$(sm_info 3 Master)" >c.pcap
finds "two masters" 'two-masters: frames 1, 2, 3: lid:3 .* and lid:4 .* both say'
typed "$(sm_info 3 Master)" "$(sm_info 4 Standby)" "$(sm_info 4 Master)" "$(sm_info 3 Standby)" >c.pcap
clean "a standby that takes over"
typed "$(sm_info 3 Master)" "$(sm_info 4 Standby)" "$(sm_info 4 Master)" "$(sm_info 3 Master)" >c.pcap
finds "a master that does not give way" 'two-masters: frames 3, 4'
on_fabric c.pcap -- 'madlab ctl set hdr1/1 PortInfo.MasterSMLID=4; sminfo; smpquery pi 3 1'
finds "a wrong master, with no discovery" 'wrong-master: .*lid:3 port 1 has the MasterSMLID 4, but the master is lid:\d'

on_fabric c.pcap --set hdr1/1:PortInfo.M_Key=0x77 --set hdr1/1:PortInfo.M_KeyProtectBits=2 -- \
	'smpquery -t 5 pi 3 1; smpquery -y 0x77 pi 3 1'
finds "an M_Key trap" 'm-key: .*lid:3 reports by trap 256 that a Get from lid:1 had a wrong M_Key' more
finds "an M_Key count" 'm-key: .*lid:3 has counted \d+ SMPs with a wrong M_Key' more

on_fabric c.pcap --set hdr1/1:PortCounters.SymbolErrorCounter=5 -- 'perfquery 3 1; perfquery -x 3 1
	madlab ctl set hdr1/1 PortCounters.SymbolErrorCounter=9; perfquery 3 1; perfquery -x 3 1'
finds "an error counter that rose" 'error-counter: .*SymbolErrorCounter of lid:3 port 1 rose from 5 to 9'
on_fabric c.pcap --set hdr1/1:PortCounters.SymbolErrorCounter=5 -- \
	'madlab ctl traffic hdr1/1 1Gb/s; perfquery 3 1; perfquery -r 3 1; perfquery 3 1'
clean "counters that stand, are reset, or count traffic"
on_fabric c.pcap -- 'ibqueryerrors; madlab ctl set leaf2/2 PortCounters.SymbolErrorCounter=9; ibqueryerrors'
finds "the port behind a sum that rose" 'error-counter: .*SymbolErrorCounter of .*"leaf2" port 2 rose from 0 to 9'

# errors PORT=COUNT... prints a reading of each.
errors() {
	local reading

	for reading; do
		echo "{\"PortCounters\":{\"PortSelect\":${reading%=*},\"SymbolErrorCounter\":${reading#*=}}}"
	done | madlab encode
}
errors 3=5 3=9 3=250 >c.pcap
finds "a counter that goes on rising" 'error-counter: frames 1, 2, 3: .* rose from 5 to 250'
errors 255=5 3=5 3=9 255=9 >c.pcap
finds "a port that is read before the sum" 'error-counter: .* port 3 rose from 5 to 9'
errors 255=5 255=9 2=0 3=9 >c.pcap
finds "a port that has more than the sum had" 'error-counter: frames 1, 4: .* port 3 rose from at most 5 to 9'
errors 255=0 255=9 3=4 >c.pcap
finds "a sum that the ports explain only in part" 'error-counter: .* all ports rose from 0 to 9' more
errors 255=0 255=9 >c.pcap
finds "a sum whose ports are not read" 'error-counter: .* all ports rose from 0 to 9'
typed '{"PortExtendedSpeedsCounters":{"PortFECCorrectableBlockCounter":1}}' \
	'{"PortExtendedSpeedsCounters":{"PortFECCorrectableBlockCounter":9,"PortFECUncorrectableBlockCounter":2}}' >c.pcap
finds "blocks that FEC could not correct" 'error-counter: frames 1, 2: PortFECUncorrectableBlockCounter .* from 0 to 2'

cp "$samples/cm-roce.pcap" c.pcap
finds "a rejected connection" 'cm-reject: frames 1, 2: 192.0.2.2 rejected a connection with 192.0.2.1 for the reason InvalidServiceID \(8\)'
typed '{"ServiceIDResReqResp":{"Status":"OK"}}' '{"ServiceIDResReqResp":{"Status":"NoQP"}}' >c.pcap
finds "a refused look-up" 'cm-reject: frame 2: .*NoQP'

jq -nc 'range(1; 10004) | {LRH: {DLID: .}, NodeInfo: {}}' | madlab encode -w c.pcap
check "there is room for many findings" 'madlab check c.pcap 2>&1 >/dev/null; (($? == 3))' '^madlab: 10003 findings'
