#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The SMA and routing, through smpquery, smpdump and ibportstate.
# shellcheck source=tests/sim/lib.sh
. "$SOURCE_DIR/tests/sim/lib.sh"

fresh
check 'by LID' 'tool smpquery nodedesc 4' 'ndr'
check 'by directed route' 'tool smpquery -D nodedesc 0,1,10,2' 'ndr'
check 'by LID, then directed' 'tool smpquery -c nodedesc 21 0,2' 'ndr'
check 'an adapter does not forward' '! tool smpquery -t 20 -D nodedesc 0,1,2,1'
check 'a path must leave by the sending port' '! tool smpquery -D nodedesc 0,2' 'Invalid argument'
check 'LocalPortNum is the way in' 'tool smpquery portinfo 21 2' 'LocalPort:\.+10\n'
check 'NodeInfo has it too' 'tool smpquery nodeinfo 21' 'LocalPort:\.+10\n'
check 'a port beyond the last' '! tool smpquery -e portinfo 21 99' 'status 0x1c'
check 'NodeInfo takes no modifier' 'tool smpdump 4 0x11 1' 'status: 0x1c\n'
check 'MasterSMLID 0 is refused' '! tool ibportstate 4 1 smlid 0 && ! is ndr/1 PortInfo.MasterSMLID 0'
check 'an unknown attribute' 'tool smpdump 4 0x7777' 'status: 0xc\n'
check 'the same, directed' 'tool smpdump -D 0,1 0x7777' 'status: 0x800c\n'
check 'SwitchInfo of an adapter' 'tool smpdump 4 0x12' 'status: 0xc\n'
check 'a P_Key block beyond the last' 'tool smpdump 4 0x16 500' 'status: 0x1c\n'
check 'the default P_Key' 'tool smpquery pkeys 4 1' '0: 0xffff 0x0000'
check 'SL-to-VL for each input port' 'tool smpquery sl2vl 21 2' 'in 12, out  2'
check 'both arbitration tables' 'tool smpquery vlarb 4 1' 'Low priority.*High priority'
check 'FDR10 is in the vendor attribute' 'tool smpquery mepi 6 1' 'LinkSpeedActive:\.+0x01'
check 'and QDR in PortInfo' 'tool smpquery portinfo 6 1' 'LinkSpeedActive:\.+10.0.*No Extended Speed'
check 'an old manager is told QDR' 'tool smpquery portinfo 4 1' 'LinkSpeedActive:\.+10.0 Gbps'
check 'a new one is not' 'tool smpquery -x portinfo 4 1' 'LinkSpeedActive:\.+Extended speed'
check 'masks are on port 0' 'tool smpquery portinfo 21 0' 'IsLinkSpeedNDRSupported'
check 'and not on the others' 'tool smpquery portinfo 21 2' 'CapMask:\.+0x0\n'
check 'HDR, NDR and FDR10 are discovered' 'tool ibnetdiscover' '(?=.*4xHDR)(?=.*4xNDR)(?=.*4xFDR10)'
check 'a healthy link draws no warning' 'tool ibportstate 21 1 query' 'Peer PortInfo' 'ibwarn'
check 'the manager brings a reset port back' \
	'tool ibportstate 21 2 reset && tool smpquery portinfo 4 1' 'LinkState:\.+Active'
check 'and routes a new LID' \
	'tool ibportstate -D 0,1,10,2 1 lid 40 >/dev/null && tool smpquery nodedesc 40' 'ndr'
check 'with an LMC' \
	'tool ibportstate -D 0,1,10,2 1 lmc 2 >/dev/null && tool smpquery nodedesc 43' 'ndr'
check 'a wrong table loses packets' \
	'ctl set spine "LinearForwardingTable.Port[3]=2" && ! tool smpquery -t 20 nodedesc 3'
check 'and so does a loop' \
	'ctl set leaf "LinearForwardingTable.Port[6]=10" && ! tool smpquery -t 20 nodedesc 6'
check 'a timeout takes real time' '(($(milliseconds tool smpquery -t 100 nodeinfo 99) >= 300))'

fresh --cold
at_leaf() { tool ibportstate -D 0,1,10 "$@" >/dev/null; }
at_ndr() { tool ibportstate -D 0,1,10,2 1 "$@" >/dev/null; }
check 'cold: no LID, Init' 'tool smpquery -D portinfo 0 1' '\nLid:\.+0\n.*LinkState:\.+Initialize'
check 'Active needs Armed' '! at_leaf 2 active && is leaf/2 PortInfo.PortState 2'
check 'and an Armed peer' 'at_leaf 2 arm && ! at_leaf 2 active && is leaf/2 PortInfo.PortState 3'
check 'then it is' 'at_ndr arm && at_leaf 2 active && is leaf/2 PortInfo.PortState 4'
check 'Active cannot go back to Armed' '! at_leaf 2 arm'
check 'Down retrains both ends' 'at_leaf 2 down && is ndr/1 PortInfo.PortState 2'
check 'Enabled waits for training' 'at_leaf 2 espeed 4 && is leaf/2 speed ndr'
check 'which a reset starts' 'at_leaf 2 reset && is ndr/1 speed hdr'
check '31 enables all' 'at_leaf 2 espeed 31 && at_leaf 2 reset && is ndr/1 speed ndr'
check '30 disables all, XDR too' 'at_leaf 3 espeed 30 && at_leaf 3 reset &&
	is xdr/1 PortInfo.LinkSpeedExtActive 0 && is xdr/1 PortInfo.LinkSpeedExtActive2 0'
check 'a width' 'at_leaf 1 width 16 && at_leaf 1 reset && is hdr/1 width 2x'
check 'FDR10 can be disabled' 'at_leaf 4 fdr10 0 && at_leaf 4 reset && is fdr10/1 speed qdr'
check 'an unsupported speed is refused' '! tool ibportstate -D 0,1,2 1 espeed 8'
check 'a disabled port keeps its peer polling' 'at_leaf 1 disable &&
	is leaf/1 PortInfo.PortPhysicalState 3 && is hdr/1 PortInfo.PortPhysicalState 2'
check 'until it is enabled' 'at_leaf 1 enable && is hdr/1 PortInfo.PortState 2'
check 'an external port has no LID' 'is leaf/1 PortInfo.LID 0'

get_ndr() { tool smpquery -t 20 -K -D portinfo 0,1,10,2 1 "$@"; }
check 'protection 0 shows the key' 'at_ndr mkey 0x12 && get_ndr' 'Mkey:\.+0x0+12\n'
check 'but refuses a Set without it' '! at_ndr -t 20 lid 9 && is ndr/1 PortInfo.M_KeyViolations 3'
check 'protection 1 hides it' 'at_ndr -y 0x12 mkeyprot 1 && get_ndr' 'Mkey:\.+0x0+\n'
check 'protection 2 is silent' 'at_ndr -y 0x12 mkeyprot 2 mkeylease 2 && ! get_ndr'
check 'a good key stops the lease' 'get_ndr -y 0x12 && sleep 2.1 && get_ndr -y 0x12' 'ProtectBits:\.+2\n$|ProtectBits:\.+2' 'ProtectBits:\.+0'
check 'which otherwise ends the protection' '! get_ndr && eventually get_ndr && get_ndr' 'ProtectBits:\.+0'

fresh --set ndr/1:PortInfo.M_Key=0x12 --set ndr/1:PortInfo.M_KeyProtectBits=2
check 'the built-in manager represses a trap with the right key' \
	'! get_ndr && ctl get ndr/1 PortInfo.M_KeyViolations' '\n3\n$'
