#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The real opensm, and the tools that talk to it and to each other across processes.
# shellcheck source=tests/sim/lib.sh
. "$SOURCE_DIR/tests/sim/lib.sh"

printf '%s\n' 'sminfo_polling_timeout 200' 'polling_retry_number 2' >standby.conf
printf '%s\n' 'm_key 0x1234' 'm_key_protection_level 2' 'qos TRUE' 'qos_sl2vl 1,0,1,0,1,0,1,0,1,0,1,0,1,0,1,0' \
	'lmc 1' >secure.conf

fresh --capture "$scratch/c.pcap"
start_opensm manager -p 10
master=$!
check 'opensm takes over from the built-in manager' 'subnet_up && on ndr sminfo' 'sm lid 1 .*MASTER'
check 'without an error' 'cat manager.log' 'SUBNET UP' 'ERR '
check 'issm sets IsSM' 'tool smpquery portinfo 1 1' 'IsSM\n'
check 'a table of many segments' 'on ndr saquery NR | grep -c "Record dump"' '^8\n'
check 'is captured with its ACKs' \
	'madlab dissect -T fields -e RMPP.RMPPType -Y "MAD.MgmtClass == 3" "$scratch/c.pcap" | tr -d "\n"' '1211+2$'
# osmtest reads a request's status after it has freed it, which meson's MALLOC_PERTURB_ would show.
osmtest() { MALLOC_PERTURB_='' tool osmtest -i inventory -l osmtest.log "$@"; }
check 'osmtest makes an inventory' 'osmtest -f c' 'PASS'
check 'and validates it' 'osmtest -f v' 'PASS'
check 'trap 128' 'ctl link leaf/1 down && eventually "grep -q num:128 manager.log"'
check 'is repressed' 'eventually "madlab dissect $scratch/c.pcap | grep TrapRepress"'
check 'and the link comes back' 'ctl link leaf/1 up && eventually "is hdr/1 PortInfo.PortState 4"'
check 'PortStateChange is cleared' 'eventually "is leaf SwitchInfo.PortStateChange 0"'
check 'a new host gets a LID' 'ctl connect spare/1 leaf/7 && eventually "on spare sminfo | grep MASTER"'

serve ndr ibping -S
serve hdr ibsysstat -S
check 'ibping' 'eventually "tool ibping -t 100 -c 1 4 | grep \"1 received\""'
check 'ibsysstat' 'eventually "tool ibsysstat 3 ping | grep succeeded"'
check 'a second server is refused' '! on ndr ibping -S'

start_opensm standby -p 1 -F standby.conf
check 'a second opensm stands by' 'eventually "tool sminfo 2 | grep STANDBY"'
check 'after trap 144' 'grep num:144 manager.log'
kill -9 $master
wait $master 2>/dev/null
check 'a killed opensm loses IsSM' 'tool smpquery portinfo 1 1' 'CapMask' 'IsSM\n'
check 'and the other takes over' 'eventually "on ndr sminfo | grep \"lid 2 .*MASTER\""'

fresh --cold
start_opensm manager -F secure.conf
check 'from cold, with an M_Key' 'subnet_up && tool smpquery -y 0x1234 -D portinfo 0,1,10,2 1' \
	'LMC:\.+1\n.*ProtectBits:\.+2|ProtectBits:\.+2.*LMC:\.+1\n'
check 'QoS tables are kept' 'tool smpquery -y 0x1234 -D sl2vl 0,1,10 2' 'in  5, out  2: \| 1\| 0\| 1\|'
check 'the second LID of a port' \
	'tool smpquery -y 0x1234 nodedesc $(($(ctl get ndr/1 PortInfo.LID) + 1))' 'ndr'
check 'trap 256' '! tool smpquery -t 20 -D nodedesc 0,1,10,2 && eventually "grep -q num:256 manager.log"'

if grep -q 'OpenSM 3\.3\.23' manager.log; then
	check 'opensm rates a 4x NDR path as QDR' \
		'madlab run -f fat-tree:hosts=2,speed=ndr --sm -- saquery -p' 'rate\.+0x87\n' 'rate\.+0x82'
else
	skip 'opensm rates a 4x NDR path as QDR' 'another version of opensm'
fi

fabric=fat-tree:hosts=200 tool_node=
for engine in minhop updn ftree; do
	fresh --cold
	tool ibswitches | awk '/spine/ { print $3 }' >roots
	start_opensm '' -R $engine -a roots -f "$PWD/$engine.log"
	check "$engine routes a fat tree" "subnet_up $engine && cat $engine.log" \
		"$engine tables configured on all switches"
	check "ibtracert follows the tables of $engine" \
		'tool ibtracert $(tool ibnetdiscover -p | awk "/^CA/ { print \$2 }" | sed -n "1p;\$p")' \
		'From ca.*switch port.*To ca'
done
