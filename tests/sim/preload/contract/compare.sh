#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The probe must print under madlab what it printed on Linux, but for the known differences.
# scripts/record-umad-contract records linux.txt.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

here=$SOURCE_DIR/tests/sim/preload/contract
probe=$BUILD_DIR/tests/sim/preload/contract/probe
topics=$(cut -d. -f1 "$here/linux.txt" | uniq)

awk -F: 'NR == FNR { known[$1] = $0; next } { print $1 in known ? known[$1] : $0 }' \
	"$here/differences.txt" "$here/linux.txt" >expected

# Some observations are of real timeouts, which a stalled machine upsets. A fault shows every time.
compare() {
	local topic=$1

	for _ in 1 2 3 4 5; do
		madlab run -n ndr1 -- "$probe" /dev/infiniband/umad0 1 "$topic" >"$topic.out" 2>&1 ||
			echo "the probe exited with status $?" >>"$topic.out"
		grep "^$topic\." expected | diff - "$topic.out" >"$topic.diff" && return
	done
}

# The probes mostly sleep, and each has a fabric of its own.
for topic in $topics; do
	compare "$topic" &
done
wait

for topic in $topics; do
	check "$topic" 'cat "$topic.diff" && test ! -s "$topic.diff"'
done
check_without_madlab 'each known difference is one' '! grep -Fxf "$here/linux.txt" "$here/differences.txt"'
