#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# A sweep of only the changed ports must leave the subnet as a sweep of all would.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

cat >net.yaml <<'END'
nodes:
  host[1-9]: {device: connectx-7}
  leaf[1-3]: {device: quantum-2}
links:
  - host[1-6]/1 -- leaf[1-3]/[1-2]
  - leaf1/[3-4] -- leaf[2-3]/3
  - leaf2/4 -- leaf3/4
END

# The script of 40 random changes. After each, it shows every LID, state and route.
changes() {
	local ports=(host{1..9}/1 leaf{1..3}/{1..5}) port other i

	RANDOM=$1
	for ((i = 0; i < 40; i++)); do
		port=${ports[RANDOM % ${#ports[@]}]} other=leaf$((RANDOM % 3 + 1))/$((RANDOM % 3 + 6))
		echo "0s connect $port $other"
		((RANDOM % 3)) || echo "0s link $port down"
		((RANDOM % 3)) || echo "0s link $port up"
		printf '0s get %s PortInfo.LID PortInfo.PortState PortInfo.MasterSMLID\n' "${ports[@]}"
		for port in leaf{1..3}; do
			echo "0s get $port SwitchInfo.LinearFDBTop SwitchInfo.PortStateChange" \
				LinearForwardingTable.Port[{1..12}]
		done
	done
}

# A raw setting has the next sweep visit every port.
with_whole_sweeps() { sed -E '/connect|link/i 0s set leaf1 SwitchInfo.LifeTimeValue=18' "$1"; }
play() { madlab run -f net.yaml -- madlab ctl script "$1"; }

for seed in 1 2 3; do
	changes $seed >partial
	with_whole_sweeps partial >whole
	check "random changes of cables, seed $seed" 'same play partial whole'
done
