#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Fabric files, and the devices in them.
# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"

is() { check "$1" "get \"\$zoo\" $2" "^$3\\n\$"; }

is 'the default node' 'lid:1 NodeInfo.NodeGUID' 0x0002c90300001000
is 'a range counts names, descriptions and LIDs' 'gpu09 NodeDescription.NodeString PortInfo.LID' 'gpu09 mlx5_0 9'
is 'capabilities' 'narrow/1 speed width mtu' 'hdr 2x 2048'
is 'FEC holds for the link' 'edge/3 fec' firecode
is 'enabled sets' 'held/1 speed width PortInfo.LinkSpeedExtSupported' 'edr 1x 7'
is 'a list is an exact set' 'picky/1 PortInfo.LinkSpeedSupported PortInfo.LinkSpeedExtSupported' '1 12'
is 'a raw field changes alone' 'liar/1 speed PortInfo.CapabilityMask2' 'ndr 0x0022'
is "one port's settings" 'dual/2 speed PortInfo.LID' 'fdr10 40'
is "a cable's limits" 'core/33 speed width enabled-speed' 'edr 2x ndr'
is 'a link that starts down' 'core/34 PortInfo.PortState' 1
is 'a device of your own' 'own/1 NodeInfo.{VendorID,DeviceID} PortInfo.GUIDCap speed' '0x00abcd 0x0100 4 edr'
check 'an accented description' 'on_zoo smpquery nodedesc 32 >/dev/null && on_zoo madlab ctl show' 'Zürich café'

saved() { check_lacks "$1" "($2) <\"\$zoo\" >saved.yaml && same port_infos \"\$zoo\" saved.yaml && same port_list \"\$zoo\" saved.yaml" warning; }
saved CRLF 'sed "s/\$/\r/"'
saved 'a byte order mark' 'printf "\xef\xbb\xbf"; cat'
saved UTF-16 'iconv -f UTF-8 -t UTF-16'
saved 'a Markdown fence' 'printf "\140\140\140yaml\n%s\n\140\140\140\n" "$(cat)"'
saved 'no version' 'grep -v ^version'
saved 'a document marker' 'echo ---; cat; echo ...'
saved 'keys and values in capitals' 'sed -E "s/[A-Za-z_.2-]+: [a-z0-9-]+[,}]/\U&/g; s/^[a-z]+:/\u&/"'
saved 'links in capitals' 'sed "/ -- /s/.*/\U&/"'
saved 'links without blanks' 'sed "s/ -- /--/"'

printf '%s\n' 'nodes:' '  sw: quantum' '  a: &fast {device: connectx-6, width: 2x}' '  b: {<<: *fast, speed: edr}' \
	'  c:' '  r[1-2]n[3,1]: {host: "rack[1-2]"}' 'links:' '  - a/1 -- sw/1' '  - b/1 -- sw/2' \
	'  - r[1-2]n[3,1]/1 -- sw/[6-3]' >short.yaml
check 'anchors and merges' 'get short.yaml b/1 speed width' 'edr 2x\n$'
check 'the default device' 'get short.yaml c device' 'connectx-7\n$'
check 'the last range varies fastest' 'shown short.yaml' 'sw/3 -- r2n1/1.*sw/6 -- r1n3/1'
check 'hosts' 'SIM_HOST=r2n3 on short.yaml ibstat -l' 'mlx5_0\nmlx5_1\n$'
check 'an unreachable node is named' 'on short.yaml true' '^madlab: warning: short.yaml: c is unreachable from a\n$'
check 'a LID that two ports share' 'echo "{nodes: {a: {lid: 4, lmc: 1}, b: {lid: 5}}, links: [a/1 -- b/1]}" >lid.yaml &&
	get lid.yaml b PortInfo.LID' '^madlab: warning: lid.yaml: a/1 and b/1 both have LID 5\n1\n$'
check 'a node added to a shown file gets a GUID of its own' \
	'madlab run -- madlab ctl show yaml | sed "/^nodes:/a\  new:" >more.yaml && echo "  - new/1 -- leaf1/9" >>more.yaml &&
	on more.yaml ibnetdiscover | grep ^caguid | sort -u | wc -l' '^5\n$'

wrong() { refused "$1" f.yaml "nodes:\n  sw: quantum\n$2" "f.yaml:$3"; }
wrong 'a section' 'link: []' "3: unknown key 'link'; did you mean 'links'"
wrong 'a device' '  a: {device: conectx-7}' "3: no device 'conectx-7'; did you mean 'connectx-7'"
wrong 'a key' '  a:\n    sped: hdr' "4: unknown key 'sped'; did you mean 'speed'"
wrong 'a speed' '  a:\n    speed: hrd' "4: .*'hrd'.*hdr"
wrong 'a width' '  a: {width: 3x}' "3: .*'3x'"
wrong 'a FEC mode' '  a: {fec: rs544}' "3: .*'rs544'.*rs-544"
wrong 'an attribute' '  a: {PortInf.LID: 1}' "3: .*did you mean 'PortInfo'"
wrong 'a field' '  a: {PortInfo.CapabilityMsk2: 1}' "3: .*did you mean 'CapabilityMask2'"
wrong 'a value' '  a: {PortInfo.LMC: 8}' '3: 8 does not fit LMC'
wrong 'a LID' '  a: {lid: 0xc000}' '3: .*0xc000'
wrong 'a name twice' '  a1:\n  a[1-2]:' "4: the name 'a1' is used twice"
wrong 'a GUID twice' '  a: {guid: 5}\n  b: {guid: 5}' '4: a and b both have GUID'
wrong 'a key twice' '  sw: quantum' "3: duplicate key 'sw'"
wrong 'a range' '  a[1-]:' "3: 'a\\[1-\\]' has a range"
wrong 'a node in a link' '  host:\nlinks:\n  - hots/1 -- sw/1' "5: no node 'hots'; did you mean 'host'"
wrong 'a port' 'links:\n  - sw/1 -- sw/42' '4: sw has no port 42; its last is 41'
wrong 'port 0' 'links:\n  - sw/0 -- sw/1' "4: sw/0 is the switch's own port"
wrong 'a port twice' 'links:\n  - sw/1 -- sw/2\n  - sw/3 -- sw/2' '5: sw/2 is already linked to sw/1'
wrong 'uneven sides' 'links:\n  - sw/[1-2] -- sw/3' '4: the left side has 2 ports and the right side 1'
wrong 'no link' 'links:\n  - sw/1 - sw/2' "4: 'sw/1 - sw/2' is not a link"
wrong 'an Ethernet port in a link' '  e: netxtreme\nlinks:\n  - e/1 -- sw/1' '5: an Ethernet port cannot be linked'
wrong 'a default' 'default: ws' "3: no node 'ws'"
wrong 'a version' 'version: 2' '3: the file is of version 2; this madlab reads 1'
wrong 'a tab' '\ta: quantum' '3: YAML is indented by spaces'
check 'a no-break space ends the name of a host' \
	'printf "nodes:\n  a: {description: \"gpu1\xc2\xa0mlx5_3\"}\n" >pasted.yaml && get pasted.yaml a host device-name' \
	'^gpu1 mlx5_3\n$'
wrong 'a no-break space' '  a\xc2\xa0b: {lid: 1}' '3: the key has a no-break space'
wrong 'an open brace' '  a: {lid: 1\n  b: {}' '4: .*from line 3'
wrong 'Latin-1' '  a: {description: Z\xfcrich}' '3: .*UTF-8'
wrong 'a key of a device' 'devices:\n  d: {like: quantum, port: 3}' "4: unknown key 'port'; did you mean 'ports'"
wrong 'the parent of a device' 'devices:\n  d: {like: quantun}' "4: no device 'quantun'; did you mean 'quantum'"
refused 'no nodes' f.yaml 'nodes:' 'f.yaml: there are no nodes'
check 'no file' 'exits 125 on missing.yaml true' '^madlab: missing.yaml: No such file or directory\n$'
check 'a folder' 'exits 125 on . true' '^madlab: \.: Is a directory\n$'

# The catalogue, through the tools: DEVICE ID PORTS RATE MASK
while read -r device id ports rate mask; do
	printf 'nodes: {"n[1-2]": %s}\nlinks: [n1/1 -- n2/1]\n' "$device" >pair.yaml
	check "$device" 'SIM_HOST=n2 on pair.yaml sh -c "smpquery -D nodeinfo 0; smpquery -D portinfo 0 0; iblinkinfo"' \
		"NumPorts:\\.+$ports\\n.*DevId:\\.+$id\\n.*CapMask:\\.+$mask\\n.*== *\\( *$rate"
done <<'END'
connectx-3 0x1003 2 4X\s+14.0625 0x2514868
connectx-4 0x1013 1 4X\s+25.78125 0x2651e848
connectx-5 0x1017 1 4X\s+25.78125 0x2651e848
connectx-6 0x101b 1 4X\s+53.125 0xa651e848
connectx-7 0x1021 1 4X\s+106.25 0xa751e848
infiniscale-iv 0xbd36 36 4X\s+10.0 0x42500848
switchx 0xc738 36 4X\s+14.0625 0x42504848
switch-ib 0xcb20 36 4X\s+25.78125 0x4450c848
quantum 0xd2f0 41 4X\s+53.125 0xe450c848
quantum-2 0xd2f2 65 4X\s+106.25 0xe550d848
quantum-2-split 0xd2f2 129 2X\s+106.25 0xe550d848
END

# It has IsSMdisabled, so newer tools send no SMP from it.
printf 'nodes: {n1: connectx-7, n2: bluefield-3}\nlinks: [n1/1 -- n2/1]\n' >pair.yaml
check bluefield-3 'on pair.yaml sh -c "smpquery -D nodeinfo 0,1; smpquery -D portinfo 0,1 0; iblinkinfo"' \
	'NumPorts:\.+1\n.*DevId:\.+0xa2dc\n.*CapMask:\.+0xa751ec48\n.*== *\( *4X\s+106.25'

for example in "$SOURCE_DIR"/examples/*.yaml; do
	check "${example##*/}" 'on "$example" ibnetdiscover' 'Switch' 'warning'
done
