#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# No output depends on a key, in any base or position, unless it is asked for.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

for byte in 00 a5 c3; do
	"$BUILD_DIR/tests/dissect/planted-keys" "$byte" >"$byte.pcap"
done

for command in dissect 'dissect -x' 'dissect -V' 'dissect -T json' 'dissect -T csv' stats 'stats -T json' check 'check -T json' \
	'dissect -e Notice.DataDetails -e Trap259.QP2 -e Trap259.GID1'; do
	check "$command tells no key from another" \
		"madlab $command a5.pcap &>a5; madlab $command c3.pcap &>c3; test -s a5 && { diff a5 c3 | head -4; cmp a5 c3; }"
done

for form in -V '-T json'; do
	check "-K shows keys in $form" "madlab dissect -K $form a5.pcap >out && grep -m1 a5a5a5a5 out && ! grep -m1 'not displayed' out"
	check "keys of zero are shown in $form" "madlab dissect $form 00.pcap >out && grep -m1 M_Key out && ! grep -m1 'not displayed' out"
done
search_in() {
	madlab dissect -Y "frame.number == 1 || frame $search" -x "$1"
}
for search in 'contains a5' 'contains 00:a5' 'matches "\xa5"'; do
	check "frame $search tells no key from another" \
		'same search_in a5.pcap c3.pcap'
done
check "with -K it finds keys, and -x shows them" 'madlab dissect -K -c 1 -Y "frame contains a5:a5:a5:a5" -x a5.pcap' 'a5 a5 a5 a5'
check "JSON says that a key is masked" \
	'madlab dissect -c 1 -Y SMInfo.SM_Key -T json a5.pcap | jq -c "[.SMP.M_Key, .SMInfo.SM_Key]"' \
	'^\["<not displayed>","<not displayed>"\]\n'
for column in SMP.M_Key PortInfoRecord.PortInfo.M_Key Trap256.M_Key TrapB_Key.B_Key ServiceRecord.ServiceKey; do
	check "the column $column shows its key" "madlab dissect -c 1 -Y $column -e $column a5.pcap" '^0xa5a5a5a5a5a5a5a5'
done
check "a whole attribute is no column" 'exits 2 madlab dissect -e PortInfo a5.pcap' 'not a field'
check "with -K, encode gets every key back" \
	'madlab dissect -K -T json a5.pcap >all && madlab encode all | madlab dissect -K -T json - | cmp - all && cat all' a5a5a5a5

roce() {
	typed "{\"Ethernet\":{},\"IPv4\":{},\"UDP\":{\"Checksum\":43981},\"SA\":{\"SM_Key\":$1},\"PathRecord\":{}}"
}
for form in -V '-T json'; do
	check "$form masks a UDP checksum that covers a key" "roce 7 | madlab dissect $form -" \
		'Checksum\W+not displayed' '(?i)abcd|43981'
	check "but not with -K" "roce 7 | madlab dissect -K $form -" 'Checksum\W+(0xabcd|43981)'
	check "or without a key" "roce 0 | madlab dissect $form -" 'Checksum\W+(0xabcd|43981)'
done

if command -v tshark >/dev/null; then
	plugin() {
		tshark -X "lua_script:$BUILD_DIR/codec/madlab.lua" -O madlab -r "$@" 2>/dev/null | sed -n '/(madlab)/,/^$/p'
	}
	for byte in a5 c3; do
		madlab dissect -Y 'frame.cap_len == 290' -w "whole-$byte.pcap" "$byte.pcap"
	done
	check "the Wireshark plugin tells no key from another" \
		'plugin whole-a5.pcap >a5; plugin whole-c3.pcap >c3; diff a5 c3 | head; cmp a5 c3 && grep -m1 M_Key: a5' 'not displayed'
	check "unless its preference says so" 'plugin whole-a5.pcap -o madlab.show_keys:TRUE >out; grep -m1 M_Key: out' a5a5a5a5
fi
