#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# `madlab ctl`: links, settings, faults and scripts, as the real tools see them.
# shellcheck source=tests/sim/lib.sh
. "$SOURCE_DIR/tests/sim/lib.sh"

fresh --capture "$scratch/c.pcap"
answers() { tool smpquery -t 20 "${2:-nodedesc}" "$1" >answer 2>&1 && grep -q Node answer; }
counter() { ctl get "$1" "PortCounters.$2"; }

check 'link down' 'ctl link leaf/1 down && ! answers 3 && is hdr/1 PortInfo.PortState 1'
check 'link up' 'ctl link hdr/1 up && answers 3 && counter leaf/1 LinkDownedCounter' '^1\n'
check 'connect' 'ctl connect spare/1 leaf/7 speed=edr && on spare ibstat' 'Active.*Rate: 100'
check 'connect takes the place of a cable' 'ctl connect spare/1 spine/7 &&
	is leaf/7 PortInfo.PortState 1 && is spare/1 speed ndr && on spare smpquery nodedesc 4'
check 'the manager reroutes' 'ctl connect spine/11 leaf/11 && ctl link spine/10 down && answers 4 &&
	ctl link spine/10 up && ctl link spine/11 down && answers 4'
check 'a port without a cable' 'exits 1 ctl link leaf/30 down' 'leaf/30 has no cable'

check 'a capability retrains' 'ctl set ndr/1 speed=hdr width=2x && on ndr ibstat' 'Rate: 100'
check 'and changes the masks' 'tool smpquery portinfo 4 1' 'HDRSupported' 'NDRSupported'
check 'a device' 'ctl set hdr device=connectx-7 && tool smpquery nodeinfo 3 && is hdr/1 speed ndr' '0x1021'
check 'an MTU' 'ctl set hdr/1 mtu=1024 && is leaf/1 mtu 1024'
check 'FEC is one mode for the link' 'ctl set hdr/1 fec=none && ctl set leaf/1 fec=ll-rs && is hdr/1 fec ll-rs'
check 'a raw field changes alone' \
	'ctl set hdr/1 portinfo.linkspeedextactive=3 && is leaf/1 PortInfo.LinkSpeedExtActive 8'
check 'and outlasts a flap' 'ctl link hdr/1 down && ctl link hdr/1 up && is hdr/1 PortInfo.LinkSpeedExtActive 3'
check 'but not a capability' 'ctl set hdr/1 speed=hdr && is hdr/1 PortInfo.LinkSpeedExtActive 4'
check 'a mistake changes nothing' '! ctl set hdr/1 width=1x speed=nrd && is hdr/1 width 4x' "'nrd' is not a speed"
check 'a misspelt node' 'exits 1 ctl get laef/1 speed' "did you mean 'leaf'"
check 'a misspelt field' 'exits 1 ctl get leaf/1 PortInfo.LDI' 'did you mean'
check 'wrong usage' 'exits 2 ctl link leaf/1 sideways' 'up\|down'
check 'a node by LID and by GUID' 'is lid:21/1 device quantum-2 && is "$(ctl get ndr NodeInfo.PortGUID)" PortInfo.LID 4'
check 'wire text stays text' 'ctl set hdr "NodeDescription.NodeString=$(printf "a\033[2Jb")" &&
	ctl get hdr NodeDescription.NodeString' '^a.+b\n' '\x1b'

fresh --capture "$scratch/c.pcap"
check 'a silent node' 'ctl fault ndr silent && ! answers 4 && answers 3'
check 'none' 'ctl fault ndr none && answers 4'
check 'one attribute' 'ctl fault ndr attr=NodeDescription drop=1 && ! answers 4 && answers 4 nodeinfo'
check 'a port loses what crosses it' 'ctl fault spine/10 drop=100% && ! answers 3 && answers 20 && ctl fault spine none'
check 'a status' 'ctl fault hdr status=busy && tool smpdump 3 0x10' 'status: 0x1\n'
check 'for one port of a switch' 'ctl fault leaf/2 attr=PortCounters status=0x1c &&
	! tool perfquery 21 2 && tool perfquery 21 1'
check 'a delay' 'ctl fault hdr none delay=200ms && (($(milliseconds tool smpquery nodedesc 3) >= 200)) &&
	tool smpquery nodedesc 3'
check 'longer than the timeout' '! answers 3 && answers 20'
check 'a duplicate' 'ctl fault fdr10 duplicate && answers 6 nodeinfo &&
	madlab dissect -Y "LRH.SLID == 6" "$scratch/c.pcap" | wc -l' '^2\n'
check 'a degraded link' 'ctl fault hdr none && ctl fault leaf/1 degrade=edr && tool iblinkinfo' \
	'25.78125 Gbps[^\n]*Could be 53.125 Gbps'
check 'is whole again' 'ctl fault leaf/1 none && is hdr/1 speed hdr'
check 'errors climb' 'ctl fault leaf/3 errors=100/s && eventually "((\$(counter leaf/3 SymbolErrorCounter) > 9))"'
check 'and stop' 'ctl fault leaf/3 none && n=$(counter leaf/3 SymbolErrorCounter) && ((n > 9)) && sleep 0.1 &&
	is leaf/3 PortCounters.SymbolErrorCounter "$n"'
check 'traffic' 'ctl traffic hdr/1 100Gb/s && sleep 0.1 && (($(ctl get leaf/1 PortCountersExtended.PortRcvData) > 300000000))'
check 'flaps count while nobody looks' 'ctl fault leaf/4 flap=20ms && sleep 0.3 && (($(counter leaf/4 LinkDownedCounter) >= 15))'
check 'and end with the link up' 'ctl fault leaf/4 none && is fdr10/1 PortInfo.PortState 4'
check 'a misspelt fault' 'exits 1 ctl fault leaf dealy=1s' "did you mean 'delay'"
check 'a chance above 1' 'exits 1 ctl fault leaf drop=10' 'from 0 to 1'

statuses() {
	madlab run -f "$fabric" --seed "$1" -- sh -c 'madlab ctl fault ndr status=busy@0.5
		for i in $(seq 24); do smpdump 4 0x10 | tail -1; done'
}
check 'a seed repeats' '[[ $(statuses 1) == "$(statuses 1)" && $(statuses 1) != "$(statuses 2)" ]]'

printf '%s\n' '# a comment' '0 link leaf/1 down' '200ms link leaf/1 up  # and another' \
	'+100ms set hdr "NodeDescription.NodeString=two words"' >script
check 'a script keeps time' '(($(milliseconds ctl script script) >= 300)) && tool smpquery nodedesc 3' 'two words'
check 'a script may have a byte order mark and any line ends' \
	'printf "\xef\xbb\xbf# x\r0s get hdr/1 speed\r\n0s get ndr/1 speed" | ctl script -' '^hdr\nndr\n$'
printf '%s\n' '0s link leaf/1 down' '1s lnik leaf/1 up' >script
check 'and is checked before it plays' '! ctl script script && answers 3' "script:2: .*did you mean 'link'"
check 'an endless line is refused' 'endless "" y | exits 1 timeout 60 madlab ctl --in lab script -' ':1: the line is too long'

fresh
start_opensm manager
check 'a sleeping opensm hears of a flap' \
	'subnet_up && ctl fault leaf/1 flap=400ms && eventually "grep -q num:128 manager.log"'
