#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The congestion control and vendor agents, through ibccconfig, ibccquery and vendstat.
# shellcheck source=tests/sim/agents/fabric.sh
. "$SOURCE_DIR/tests/sim/agents/fabric.sh"

check 'ClassPortInfo' 'ibccquery CP 11' 'BaseVersion:\.+1\nClassVersion:\.+2\n'
check 'an adapter has a control table' 'ibccquery CI 3' 'ControlTableCap:\.+[1-9]'
check "a switch's log" 'ibccquery CL 11' 'LogType:\.+1\n'
check "an adapter's log" 'ibccquery CL 3' 'LogType:\.+2\n'
check 'the clock runs' '[[ $(ibccquery TI 3) != "$(ibccquery TI 3)" ]]'
check 'switch settings are kept' 'ibccconfig SS 11 0x1f 0x1ff 0 0xf 8 0 0:0 5 && ibccquery SS 11' \
	'Victim_Mask:\.+0+1ff\n.*Packet_Size:\.+8\n.*Marking_Rate:\.+5\n'
check 'Control_Map picks the settings' 'ibccconfig SS 11 0x10 0 0 0 0 0 0:0 6 && ibccquery SS 11' \
	'Victim_Mask:\.+0+1ff\n.*Packet_Size:\.+8\n.*Marking_Rate:\.+6\n'
check 'port settings are kept by port' \
	'ibccconfig SP 11 2 1 0 3 8 1 && ibccconfig SP 11 3 1 0 3 9 1 && ibccquery SP 11' \
	'Port:\.+2\n[^P]*Packet_Size:\.+8\n.*Port:\.+3\n[^P]*Packet_Size:\.+9\n'
check 'Control_Map picks the service levels' \
	'ibccconfig CS 3 0 1 150 1 0 0 && ibccconfig CS 3 0 2 160 1 0 0 && ibccquery CS 3' \
	'CCTI_Timer:\.+150\n.*CCTI_Timer:\.+160\n'
check 'the limit spans the blocks of the control table' \
	'ibccconfig CT 3 64 1 2:77 && ibccquery CT 3' 'CCTI_Limit:\.+64\n.*Entry:\.+64\n\D+2\n\D+77\n'
check 'a block past the table is refused' 'ask 3 0x21 1 0x17 20=000000ff' 'status 0x001c'
check 'an adapter has no switch settings' 'ask 3 0x21 1 0x14' 'status 0x000c'
check 'CongestionInfo cannot be set' 'ask 3 0x21 2 0x11' 'status 0x000c'
check 'class version 1 is refused' 'ask 3 0x21 1 0x11 2=01' 'status 0x0004'

ibccconfig CK 4 0x1234 0 0 0
check 'without the protect bit, anyone may read' 'ibccquery CK 4' 'CC_Key:\.+0x0+1234\n'
check 'but not write' '! ibccconfig -t 20 CK 4 0 0 0 0 && ibccquery CK 4' \
	'CC_Key:\.+0x0+1234\n.*Violations:\.+[1-9]'
check 'with it, only the key reads' \
	'ibccconfig -c 0x1234 CK 4 0x1234 1 0 0 && ! ibccquery -t 20 CI 4 && ibccquery -c 0x1234 CI 4'
check 'protection lapses when the lease ends' \
	'ibccconfig -c 0x1234 CK 4 0x1234 1 1 0 && ! ibccquery -t 20 CI 4 &&
	eventually "ibccquery -t 20 CI 4" && ibccquery CK 4' 'ProtectBit:\.+0\n'

check 'GeneralInfo agrees with sysfs' 'vendstat -N 1; cat /sys/class/infiniband/*/{fw_ver,board_id}' \
	"hw_dev_id: +0x1021\n.*fw_psid: +'(\w+)'.*\n\1\n"
check 'it has the firmware version' 'vendstat -N 4; madlab run -n hdr -- ibstat' \
	'fw_version: +(\S+)\n.*Firmware version: \1\n'
check 'counter groups' 'vendstat -i 11 2 && vendstat -c 2,8 11 2' '2 counter groups' 'failure'
check 'configuration space keeps the masked bits' \
	'vendstat -W 10,ffff 11 && vendstat -W 10,1200,ff00 11 && vendstat -R 10 -R 14 11' \
	'at 0x10: 0x12ff\n.*at 0x14: 0x0\n'
# mstflint refuses to work for any user but root.
as_root=()
((EUID == 0)) || as_root=(unshare --map-root-user)
if "${as_root[@]}" true; then
	check "mstflint's block mode reaches the same words" \
		'"${as_root[@]}" mstmcra lid-11 0x123450 0xfeed && vendstat -R 123450 11 &&
		"${as_root[@]}" mstmcra lid-11 0x10' 'at 0x123450: 0xfeed\n0x000012ff\n'
	check 'and so do its SMPs' '"${as_root[@]}" mstmcra ibdr-0.1.8 0x123450' '^0x0000feed\n'
else
	skip mstflint 'needs root or user namespaces'
fi
check 'a block has up to 56 words' \
	'ask 11 0x0a 2 0x50 20=00380100 252=01020304 && vendstat -R 1dc 11 && ask 11 0x0a 1 0x50 20=00390100' \
	'at 0x1dc: 0x1020304\n.*status 0x001c'
check 'flash commands are refused' 'ask 11 0x0a 1 0x0a' 'status 0x000c'
check 'a device may lack the class' \
	'madlab ctl set edr/1 PortInfo.CapabilityMask=0x4048 && ask 6 0x0a 1 0x17' 'status 0x000c'
