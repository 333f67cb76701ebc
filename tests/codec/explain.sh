#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
cp "$SOURCE_DIR/tests/codec/schema.yaml" .

check 'the overview' 'madlab explain' 'Class Subn .* PortInfo .*Devices\n.* connectx-7'
check 'an attribute' 'madlab explain portinfo' \
	'Attribute 0x0015 of Subn and SubnDirected, 64 bytes.*\n +62 +496 +4 +LinkSpeedExtActive '
check 'an attribute without a layout' 'madlab explain CableInfo' '0x0032.*layout unknown'
check 'an id' 'madlab explain 0x15' 'PortInfo: Attribute'
check 'a class' 'madlab explain SubnAdm' 'Class 0x03, version 2.*0x0035 +PathRecord.*GetTable'
check 'an enum' 'madlab explain PortState' '4 +0x4 +Active.*PortInfo.PortState'
check 'a field' 'madlab explain portinfo.linkspeedextactive' \
	'^PortInfo.LinkSpeedExtActive.*4 bits at bit 496 \(byte 62, mask 0xf0\).*NDR' DisableAll
check 'a field inside a record' 'madlab explain PortInfoRecord.PortInfo.LID' 'at bit 160'
check 'an element' "madlab explain 'P_KeyTable.P_Key[3]'" 'P_Key\[3\].*16 bits at bit 48'
check 'a field without its attribute' 'madlab explain LinkSpeedExtActive=8' 'PortInfo.*: NDR'
check 'a value name' 'madlab explain ndr' 'LinkSpeedExt = 8'
check 'flags' 'madlab explain PortInfo.CapabilityMask2=0x432' \
	'PortInfoExtended.*Width2x.*HDR.*NDR' 'XDR|Virtual'
check 'a flag without a name' 'madlab explain PortInfo.CapabilityMask2=0x8000' 'bit 15 .*no name'
check 'names to a number' "madlab explain 'PortInfo.LinkSpeedExtSupported == hdr|ndr'" '= 12 '
check "a class's status" 'madlab explain MAD.Status=0x0300' 'NoRecords in class SubnAdm'
check "a class's method" 'madlab explain MAD.Method=0x92' 'GetTableResp in class SubnAdm'
check "a class's method by name" "madlab explain 'MAD.Method == GetTable'" '= 18 .*GetTable in class SubnAdm'
check 'an attribute by name' 'madlab explain MAD.AttributeID=PortInfo' '= 21 .*PortInfo: Attribute 0x0015'
check 'a device' 'madlab explain connectx-7' 'NDR.*0x1021.*PortInfo.CapabilityMask2 = .*NDR'
check 'a typo' 'exits 1 madlab explain PortInof' "^madlab: [^\n]*did you mean 'PortInfo'\?\n$"
check 'a typo in a field' 'exits 1 madlab explain PortInfo.LDI' "did you mean 'LID'"
check 'a value too large' 'exits 1 madlab explain PortInfo.LMC=8' 'does not fit'
check 'wrong usage' 'exits 2 madlab explain --nope'
check "a user's schema" 'madlab explain --schema schema.yaml Gadget' 'of Acme.*Enabled.*within Features'
check 'a schema saved as UTF-16' \
	'iconv -t UTF-16 schema.yaml >wide.yaml && madlab explain --schema wide.yaml Gadget' 'Secret'
check 'a bad schema' "echo '- {struct: S}' >bad.yaml; exits 1 madlab explain --schema bad.yaml S" \
	"^madlab: bad.yaml:1: missing key 'size'\n$"
check 'every listed name' 'madlab explain --list | xargs madlab explain' '\nPortInfo.M_Key\n'
