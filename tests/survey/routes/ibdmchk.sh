#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# routes and ibdmchk judge the same tables from the real opensm.
# shellcheck source=tests/survey/routes/lib.sh
. "$SOURCE_DIR/tests/survey/routes/lib.sh"

# Both print the unreachable pairs, and if there are none, the verdict and the paths by hops.
ours() {
	routes_of "$1" -T json >ours.json
	jq -r '"unreachable \(.unreachable_pairs)", (select(.unreachable_pairs == 0) |
		(.hops | to_entries[] | "\(.key) \(.value)"), .credit_loop.verdict)' ours.json
}

theirs() {
	ibdmchk -s "$1/opensm-subnet.lst" -f "$1/opensm.fdbs" -m "$1/opensm.mcfdbs" >theirs.txt 2>&1
	sed -n 's/^-E- Found \([0-9]*\) missing paths.*/unreachable \1/p' theirs.txt | grep . && return
	echo 'unreachable 0'
	sed -n '/LFT ROUTE HOP HISTOGRAM/,/^---/s/^ *\([0-9][0-9]*\)  *\([0-9]*\)$/\1 \2/p
		s/^-E- credit loops in routing.*/loop/p; s/^-I- no credit loops found.*/none/p' theirs.txt
}

agree() {
	ours "$1" >ours.txt && diff <(theirs "$1") ours.txt && cat ours.txt
}

# compare FABRIC ENGINE ROOT ENGINE-THAT-RUNS VERDICT; opensm falls back to minhop where it must.
compare() {
	local folder=${1%%:*}-$2 roots=()

	if [[ $3 ]]; then
		end_field "${1%%:*}-minhop" "$3" NodeGUID >roots
		roots=(-a "$PWD/roots")
	fi
	route "$folder" "$1" -R "$2" "${roots[@]}"
	check "$2 on $1" "grep -q '$4 tables configured' $folder/log && agree $folder" \
		"^unreachable 0\n.*\n$5\n"
}

compare torus:dims=6x6 minhop '' minhop loop
compare torus:dims=6x6 updn switch0-0 updn none
compare torus:dims=6x6 ftree '' minhop loop
compare dragonfly:hosts=72 minhop '' minhop loop
compare dragonfly:hosts=72 updn group1-switch1 updn none
compare dragonfly:hosts=72 ftree '' minhop loop
compare fat-tree:hosts=128,radix=8 minhop '' minhop none
compare fat-tree:hosts=128,radix=8 updn '' updn none
compare fat-tree:hosts=128,radix=8 ftree '' ftree none

check 'a credit loop gives status 3' 'exits 3 routes_of torus-minhop' '\ncredit-loop: '
check "ftree's missing routes between switches are no fault" \
	'grep -q UNREACHABLE fat-tree-ftree/opensm.fdbs && routes_of fat-tree-ftree' ' 0 unreachable\n'
check 'a capture of the sweep gives what the dumps give' \
	'diff <(routes_of torus-updn | sed /Busiest/q) <(madlab routes torus-updn/sweep.pcap | sed /Busiest/q) &&
	madlab routes torus-updn/sweep.pcap' '1260 reachable'

set_route torus-updn switch1-1 host1 UNREACHABLE
set_route torus-updn switch3-3 host9 40
check 'both count the same pairs behind a black hole and a dead port' 'agree torus-updn' '^unreachable [1-9]'
