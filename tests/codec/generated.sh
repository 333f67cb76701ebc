#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# What schemagen makes besides the C tables: the attribute reference and the Wireshark plugin.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

check "docs/attributes.md is current (else run 'ninja update-reference')" \
	"diff '$SOURCE_DIR/docs/attributes.md' '$BUILD_DIR/codec/attributes.md'"

# Keeps an installed copy of the plugin out.
export HOME=$PWD WIRESHARK_PLUGIN_DIR=$PWD

# shark FILTER FIELD...
shark() {
	local field fields=()

	for field in "${@:2}"; do
		fields+=(-e "$field")
	done
	tshark -X "lua_script:$BUILD_DIR/codec/madlab.lua" -r sample.pcap -Y "$1" -T fields "${fields[@]}"
}

"$BUILD_DIR/tests/codec/sample-capture" >sample.pcap
check 'the plugin decodes every attribute' \
	"shark '!madlab.mad || _ws.lua.error' frame.number _ws.expert.message && shark madlab.mad frame.number" '(^|\n)100\n' '\d\t|Lua'
check 'extended speeds and CapabilityMask2' \
	"shark madlab.portinfo.capabilitymask2.islinkspeedndrsupported==1 \
	 madlab.portinfo.{linkspeedextactive,capabilitymask2,lid} infiniband.portinfo.lid" \
	'(^|\n)0x08\t0x0432\t7\t0x0007\n'
check 'FEC modes, counters and congestion control' \
	"shark frame madlab.{portinfoextended.fecmodeactive,portcountersextended.portxmitdata,congestioninfo.controltablecap} | tr -d '\t\n'" \
	'4123456789012345669'
check 'trap details by number' 'shark madlab.trap128.lid==9 madlab.notice.trapnumber madlab.trap144.lid' \
	'(^|\n)128\t\n'
check 'each record of a first segment' 'shark madlab.rmpp.rmpptype==1 madlab.linkrecord.tolid' \
	'(^|\n)1,2,3,4\n\n'
