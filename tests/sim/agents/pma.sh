#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The performance management agent, through perfquery and ibqueryerrors.
# shellcheck source=tests/sim/agents/fabric.sh
. "$SOURCE_DIR/tests/sim/agents/fabric.sh"

check 'a healthy fabric has no errors' 'ibqueryerrors' ' 0 ports have errors' 'ibwarn'

while read -r option field label; do
	check "perfquery $option reads and clears $field" \
		"madlab ctl set leaf/5 '$field=3' && perfquery $option -r 11 5 && perfquery $option 11 5" \
		"PortSelect:\.+5\n.*$label:\.+3\n.*$label:\.+0\n"
done <<'END'
-x PortCountersExtended.PortMulticastRcvPkts PortMulticastRcvPkts
-X PortXmitDataSL.PortXmitDataSL[7] XmtDataSL7
-S PortRcvDataSL.PortRcvDataSL[15] RcvDataSL15
-D PortXmitDiscardDetails.PortNeighborMTUDiscards PortNeighborMTUDiscards
-E PortRcvErrorDetails.PortLoopingErrors PortLoopingErrors
-T PortExtendedSpeedsCounters.UnknownBlockCounter UnknownBlockCounter
--oprcvcounters PortOpRcvCounters.PortOpRcvData PortOpRcvData
--flowctlcounters PortFlowCtlCounters.PortRcvFlowPkts PortRcvFlowPkts
--vloppackets PortVLOpPackets.PortVLOpPackets[3] PortVLOpPackets3
--vlopdata PortVLOpData.PortVLOpData[4] PortVLOpData4
--vlxmitflowctlerrors PortVLXmitFlowCtlUpdateErrors.PortVLXmitFlowCtlUpdateErrors[9] Errors9
--vlxmitcounters PortVLXmitWaitCounters.PortVLXmitWait[1] PortVLXmitWait1
--swportvlcong SwPortVLCongestion.SWPortVLCongestion[2] SWPortVLCongestion2
--rcvcc PortRcvConCtrl.PortPktRcvBECN PortPktRcvBECN
--slrcvfecn PortSLRcvFECN.PortSLRcvFECN[5] PortSLRcvFECN5
--slrcvbecn PortSLRcvBECN.PortSLRcvBECN[6] PortSLRcvBECN6
--xmitcc PortXmitConCtrl.PortXmitTimeCong PortXmitTimeCong
--vlxmittimecc PortVLXmitTimeCong.PortVLXmitTimeCong[14] PortVLXmitTimeCong14
END
check 'the sampling settings can be read' 'perfquery -c 11 5' 'PortSelect:\.+5\n'
check 'a sample returns its tag' 'ask 11 4 2 0x10 65=05 100=beef && ask 11 4 1 0x11' '\nbeef0000'

madlab ctl set leaf/5 PortCountersExtended.SymbolErrorCounter=70000 \
	PortCountersExtended.LocalLinkIntegrityErrors=16 PortCounters.PortRcvErrors=9
check 'narrow counters stop at all ones' 'perfquery 11 5' \
	'SymbolErrorCounter:\.+65535\n.*LocalLinkIntegrityErrors:\.+15\n.*Overrun\w+:\.+0\n'
check 'the wide ones go on' 'perfquery -x 11 5' 'SymbolErrorCounter:\.+70000\n'
check 'ibqueryerrors finds them' 'exits 1 ibqueryerrors' 'port 5: \[SymbolErrorCounter == 70000'
check 'CounterSelect clears only what it names' 'perfquery -R 11 5 0x0001 && perfquery 11 5' \
	'SymbolErrorCounter:\.+0\n.*PortRcvErrors:\.+9\n'
check 'a full counter does not wrap' \
	'madlab ctl set ndr/1 PortCountersExtended.PortRcvData=0xfffffffffffffffe && perfquery -x 3 1' \
	'PortRcvData:\.+18446744073709551615\n'

madlab ctl set leaf/6 PortCounters.PortRcvErrors=100 PortCounters.LocalLinkIntegrityErrors=3
check 'port 255 adds up all ports, and saturates' 'perfquery 11 255' \
	'PortSelect:\.+255\n.*PortRcvErrors:\.+109\n.*LocalLinkIntegrityErrors:\.+15\n'
check 'port 255 clears all ports' 'perfquery -R -a 11 && perfquery -l 11 5,6' \
	'PortSelect:\.+6\n' 'Errors:\.+[1-9]'
check 'an adapter refuses port 255' 'ask 3 4 1 0x12 65=ff' 'status 0x001c'
check 'a missing port is refused' 'ask 11 4 1 0x12 65=09' 'status 0x001c'
check 'an unknown attribute is refused' 'ask 11 4 1 0x77' 'method 0x81 status 0x000c'
check 'Notice is refused' 'ask 11 4 1 2' 'status 0x000c'
check 'an unknown version is refused' 'ask 11 4 1 0x12 2=07' 'status 0x0004'

perfquery -R 11 2
check 'MADs count on the ports that they cross' \
	'smpquery nodeinfo 4 && smpquery nodeinfo 4 && perfquery 11 2' \
	'PortXmitData:\.+144\nPortRcvData:\.+144\nPortXmitPkts:\.+2\nPortRcvPkts:\.+2\n'
check 'a flap counts at both ends' \
	'madlab ctl link leaf/2 down && madlab ctl link leaf/2 up && perfquery 11 2 && perfquery 4 1' \
	'LinkDownedCounter:\.+1\n.*LinkDownedCounter:\.+1\n'

check 'a climbing counter climbs' \
	'madlab ctl fault leaf/7 PortCounters.PortXmitDiscards=1000/s &&
	eventually "((\$(counter PortXmitDiscards 11 7) > 50))"'
check 'and goes on from 0 after a reset' \
	'madlab ctl set leaf/7 PortCounters.PortXmitDiscards=65535 && perfquery -R 11 7 &&
	eventually "((\$(counter PortXmitDiscards 11 7) % 65535 > 50))"'
check 'it keeps its count when it stops' \
	'madlab ctl fault leaf/7 none && count=$(counter PortXmitDiscards 11 7) && sleep 0.05 &&
	((count > 50 && count == $(counter PortXmitDiscards 11 7)))'

# sends_at GBPS: whether the words that arrive from edr in a while agree with that rate.
sends_at() {
	local outer=${EPOCHREALTIME/[.,]/} before inner after

	before=$(counter PortRcvData -x 11 4)
	inner=${EPOCHREALTIME/[.,]/}
	sleep 0.2
	inner=$((${EPOCHREALTIME/[.,]/} - inner))
	after=$(counter PortRcvData -x 11 4)
	outer=$((${EPOCHREALTIME/[.,]/} - outer))
	(((after - before) * 32 >= $1 * 1000 * inner && (after - before) * 32 <= $1 * 1000 * outer))
}
check 'traffic flows at its rate' 'madlab ctl traffic edr/1 8Gb/s && sends_at 8'
check 'and at most at the rate of the link' 'madlab ctl traffic edr/1 900Gb/s && sends_at 100'
check 'one MAD shows one instant' 'perfquery -x 11 4' 'PortRcvPkts:\.+(\d+)\n.*PortUnicastRcvPkts:\.+\1\n'
check 'and clears at one instant' 'perfquery -x -R 11 4 && perfquery -x 11 4' \
	'PortRcvPkts:\.+(\d+)\n.*PortUnicastRcvPkts:\.+\1\n'
check 'it stops with the link, and the count stays' \
	'madlab ctl link leaf/4 down && sends_at 0 && (($(counter PortRcvData -x 11 4) > 1000000))'
check 'it resumes with the link' 'madlab ctl link leaf/4 up && sends_at 100'

madlab ctl set hdr/1 PortExtendedSpeedsCounters.PortFECCorrectedSymbolCounter=41 \
	'PortExtendedSpeedsCounters.FECCorrectableSymbolCounterLane[2]=42' \
	'PortExtendedSpeedsCounters.FECCorrectableBlockCounterLane[2]=43'
for fec in rs-528 rs-544; do
	check "fec=$fec has the RS-FEC layout" "madlab ctl set hdr/1 fec=$fec && perfquery -T 4 1" \
		'RS-FEC Active.*SymbolCtrLane2:\.+42\n.*PortFECCorrectedSymbolCtr:\.+41\n'
done
for fec in none firecode ll-rs; do
	check "fec=$fec has the plain layout" "madlab ctl set hdr/1 fec=$fec && perfquery -T 4 1" \
		'FECCorrectableBlockCtrLane2:\.+43\n' 'RS-FEC'
done
