#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# iblinkinfo's output, whole and in parts.
# shellcheck source=tests/survey/text/lib.sh
. "$SOURCE_DIR/tests/survey/text/lib.sh"

# try_version NAME
try_version() {
	local option

	for option in '' -l -p '-l -p'; do
		check_lacks "$1 iblinkinfo $option" \
			"on_site iblinkinfo $option >'$1$option' && same cables \"\$site\" '$1$option'" warning
	done
	check "$1: -l tells the same" "same told $1 $1-l"
}

try_version system
if [[ $MADLAB_NEW_RDMA_CORE ]]; then
	PATH=$MADLAB_NEW_RDMA_CORE/sbin:$PATH try_version new
	sed 's/quantum,/quantum-3,/; s/connectx-6/connectx-8/' "$site" >xdr.yaml
	check XDR 'PATH=$MADLAB_NEW_RDMA_CORE/sbin:$PATH on xdr.yaml iblinkinfo >xdr && told xdr' \
		'port alpha mlx5_0/1 [^\n]* rate=4xXDR'
else
	skip 'a newer rdma-core' 'MADLAB_NEW_RDMA_CORE does not name its prefix'
fi
for clean in system system-l; do
	try_pastes "$clean"
	try_wrapping "$clean"
	pasted 'blanks run together' 'tr -s " "'
	pasted 'typographic quotes' 'sed "/old/!s/\"/\xe2\x80\x9d/g"'
done
check 'every width of a terminal' 'told system >want && test -s want && for width in {50..120}; do
	fold -w $width system >hard && told hard | diff want - || echo "at $width"; done && echo same' '^same\n$'
clean=system-l
pasted filled 'fmt -w 90'

check 'ports that are down' 'told system' 'port MF0;left:MQM8700/U1/4 state=1/2\n'
check 'programs run where it was taken' 'on system smpquery -D nodedesc 0' 'alpha mlx5_0'
check 'a port that is disabled' \
	'on_site sh -c "ibportstate -D 0,1 2 disable >/dev/null; iblinkinfo" >disabled && told disabled' \
	'U1/2 state=1/3\n'
check 'of two runs, the later counts' 'cat system disabled >both && told both' \
	'U1/2 state=1/3\n.*HCA-1/1 guid=2c90300bb0021 lid=4 state=1/0\n'
sed 's|- alpha/1 -- left/1|- {ends: alpha/1 -- left/1, width: 1x, speed: edr}|' "$site" >slow.yaml
check 'what a link could be' 'on slow.yaml iblinkinfo >slow && told slow' \
	'port alpha mlx5_0/1 [^\n]* rate=1xEDR possible=4xHDR state=4/5\n'

check 'before a manager has run' \
	'madlab run --cold -f "$site" -- iblinkinfo >cold && test -s cold && diff <(told cold) <(told system | sed "s/lid=[0-9]*/lid=0/; s/state=4/state=2/")'
check '--switches-only' 'on_site iblinkinfo --switches-only >switches && told switches | grep ^node' \
	'^node MF0[^\n]* type=2 ports=41 guid=2c90300aa0100 [^\n]*\nnode alpha mlx5_0 type=1 ports=1 guid=0 [^\n]*inferred\n(node localhost[^\n]*type=1[^\n]*\n){3}node right[^\n]*\n$'
check '--cas-only' 'on_site iblinkinfo --cas-only >cas && told cas | grep -c "^node .* type=2 .*inferred"' '^2\n$'
check 'down ports alone' 'on_site iblinkinfo -d >down && told down | grep -c ^node' '^2\n$'
check "one switch's section" 'on_site iblinkinfo -S 0x0002c90300aa0100 >one && told one' \
	'node right \{2\} "old" type=2 ports=12 guid=0 .*U1/11 peer=right \{2\} "old"/12 rate=4xFDR'
check 'its twin' 'on one ibnodes | wc -l' '^5\n$'
check 'lines without their headings' 'grep LinkUp system >up && told up | grep -c "peer="' '^12\n$' warning
check 'a line cut short' 'sed "/ 10\[.*right/s/\"right.*//" system >short && told short' \
	'warning: short:\d+: the line is damaged or cut short'

cat >twins <<'END'
Switch: 0x0000000000000001 Switch:
    0 1[  ] ==( 4X 2.5 Gbps Initialize/  LinkUp)==> 0 1[  ] "host" ( )
Switch: 0x0000000000000002 Switch:
    0 1[  ] ==( 4X 2.5 Gbps Initialize/  LinkUp)==> 0 1[  ] "host" ( )
CA: host:
    0x0000000000000011 0 1[  ] ==( 4X 2.5 Gbps Initialize/  LinkUp)==> 0 1[  ] "Switch" ( )
CA: host:
    0x0000000000000021 0 1[  ] ==( 4X 2.5 Gbps Initialize/  LinkUp)==> 0 1[  ] "Switch" ( )
END
check_told 'peers that cannot be told apart are not guessed' 'told twins' 'twins:2: several nodes have' peer=
check_told 'an old version' 'told "$seeds/iblinkinfo/old"' \
	'ISR9024/1 peer=n1 HCA-1/1 rate=4xSDR possible=4xDDR state=4/5\n[^\n]*/2 state=1/2\n[^\n]*/3 peer=ISR2012 Spine 1/7 rate=4xFDR10 state=3/5\n[^\n]*/4 peer=n2/1 rate=4xQDR possible=4xFDR10 state=4/5\n[^\n]*/5 rate=1xSDR state=2/5\n' warning
