#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# ibdiagnet2.db_csv.
# shellcheck source=tests/survey/text/lib.sh
. "$SOURCE_DIR/tests/survey/text/lib.sh"

cp "$seeds/db_csv/full" "$seeds/db_csv/few-columns" .

check_told 'nodes and firmware' 'told full' \
	'^node MF0;leaf, "a" type=2 ports=3 guid=2c90300aa0100 device=d2f2 firmware=31.2012.1068\nnode alpha mlx5_0 type=1 ports=1 guid=2c90300bb0010 device=1021 firmware=28.39.1002\nnode old [^\n]* firmware=\n' warning
check_told 'rates, states and attributes' 'told full' \
	'port alpha mlx5_0/1 guid=2c90300bb0010 lid=2 peer=MF0;leaf, "a"/1 rate=4xNDR state=4/5 NodeInfo SMInfo GeneralInfo PortInfo PortInfoExtended PortCounters PortCountersExtended\nport old/1 [^\n]*rate=4xFDR10'
check 'masks and supported sets' \
	'get full "alpha mlx5_0/1" PortInfo.CapabilityMask2 PortInfo.LinkWidthSupported PortInfo.GUIDCap' '^0x0432 19 8\n$'
check 'FEC' 'get full "alpha mlx5_0/1" PortInfoExtended.FECModeActive' '14|0x0*e'
check 'counters' 'on full perfquery 2 1 && on full perfquery -x 2 1' \
	'SymbolErrorCounter:\.+65535\n.*LinkDownedCounter:\.+7\n.*PortXmitData:\.+98765432100\n'
check 'keys are left out' 'on full smpquery -K portinfo 2 1' 'Mkey:\.+0x0{16}\n'
check 'check finds a saturated counter' 'exits 3 madlab check full' \
	'^saturated-counter: SymbolErrorCounter of [^\n]*"alpha mlx5_0" port 1 [^\n]*\nmadlab: 1 finding'
check 'a slow link' 'sed "s/,3841,2048,/,3841,1024,/; s/,3845,2052,/,3845,1028,/" full | exits 3 madlab check -' \
	'slow-link: [^\n]*"alpha mlx5_0" port 1 [^\n]* 4x HDR, 200 Gb/s, though both ends support 4x NDR'
check 'and an MTU' 'sed "/bb0010,1,0x1122/s/,3,0,5,0,0/,3,0,3,0,0/" full | exits 3 madlab check -' \
	'mtu: [^\n]*"alpha mlx5_0" port 1 has the MTU 1024 [^\n]* has 4096'
check_told 'too few columns make no attribute' 'told few-columns' \
	'port alpha mlx5_0/1 guid=2c90300bb0010 lid=2 peer=leaf/1 rate=4xNDR state=4/5 NodeInfo\n'
check 'their twin' 'on few-columns ibnetdiscover' '"alpha mlx5_0" lid 2 4xNDR'

if [[ -z $MADLAB_IS_STUB ]]; then
	try_pastes full
	pasted 'from a spreadsheet' 'sed "s/,\([^ ]\)/;\1/g; s/\"a\"/\"&\"/; s/\$/;;/"'
fi
check_told 'GUIDs that were made anonymous' 'sed "s/0x0002c90300/0xnode/g" full >anonymous && told anonymous' \
	'port alpha mlx5_0/1 guid=0 lid=2 peer=MF0'
check_told 'a file that was cut off' 'sed "/START_LINKS/,\$d" full | head -c -60 >cut && told cut' \
	'cut:\d+: the row has \d+ of its 19 columns.*ends inside a section.*no LINKS section'
check_told 'a link to nowhere' 'sed "/START_LINKS/,/END_LINKS/s/bb0020/bb0099/" full >lost && told lost' \
	'lost:\d+: the row names a node that the NODES section lacks'
