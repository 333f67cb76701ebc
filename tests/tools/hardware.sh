#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# query and snapshot on hosts that are less simple than the built-in fabric's.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
helpers=$BUILD_DIR/tests/tools

cat >planes.yaml <<'END'
nodes:
  a: connectx-8
  b: {device: connectx-8, PortCounters.SymbolErrorCounter: 7}
  s: quantum-3
links: [a/1 -- s/1, b/1 -- s/2]
END
for device in '' '-C smi0' '-C mlx5_0' '-C smi0 -P 2'; do
	check "snapshot $device pairs the halves" "madlab run -f planes.yaml -- madlab snapshot $device" \
		'SymbolErrorCounter: 7' warning
done
check 'so does query' 'madlab run -f planes.yaml -- madlab query -C smi0 dr:0,1,2 PortCounters' \
	'SymbolErrorCounter: 7'

# The silent node makes the walk last.
slow_snapshot='madlab run -- sh -c "madlab ctl fault hdr1 silent && madlab snapshot -t 700 >slow.yaml"'
check 'a terminal shows progress, and clears it for a warning' 'script -qec "$slow_snapshot" /dev/null' \
	'madlab: \d+ nodes, \d+ replies\r\e\[Kmadlab: warning'
check 'a pipe does not' 'sh -c "$slow_snapshot"' warning replies

cat >mixed.yaml <<'END'
nodes:
  roce: {device: netxtreme, host: server}
  idle: {device: connectx-7, host: server}
  ib: {device: connectx-7, host: server}
  leaf: quantum-2
links: [ib/1 -- leaf/1]
END
mixed() { madlab run --cold -f mixed.yaml -n roce -- madlab "$@"; }
check 'a port in Init comes before Ethernet and Down' 'mixed snapshot' 'default: ib\n.*leaf'
check 'Ethernet by name' 'exits 1 mixed snapshot -C bnxt_re0' 'bnxt_re0 is an Ethernet device'

cat >rails.yaml <<'END'
nodes:
  rail[0-1]: {description: 'server mlx5_[0-1]'}
  leaf: {device: quantum-2, firmware: 31.2010.0042}
links: ['rail[0-1]/1 -- leaf/[1-2]']
END
check 'the default device is that of the diagnostics' 'madlab run -f rails.yaml -n rail1 -- madlab snapshot' \
	'default: "server mlx5_1"'
check 'a snapshot has the firmware versions' 'madlab run -f rails.yaml -- madlab snapshot --no-counters' \
	'connectx-7, firmware: "28.39.1002".*quantum-2, firmware: "31.2010.0042"' warning
check 'and gives up on a subnet that drops those requests' 'madlab run -f fat-tree:hosts=40 -- sh -c "
	for n in \$(seq 40); do madlab ctl fault host\$n attr=GeneralInfo silent; done
	madlab snapshot -t 5 --no-counters"' 'in a row gave no firmware version.*host40' 'gave no GeneralInfo'

# The built-in fabric has the manager on leaf1 (LID 5), and the hosts ndr2 (2), hdr1 (3) and hdr2 (4).
madlab up lab --set hdr2:PortCounters.SymbolErrorCounter=7 >/dev/null || exit 2
on() { timeout 60 madlab run --in lab -n "$@"; }
strict() {
	on hdr1 -- sh -c 'LD_PRELOAD="$LD_PRELOAD $0" exec env "$@"' "$helpers/libstrict-host.so" "$@"
}
gid_of() { on "$1" -- ibaddr | cut -d' ' -f2; }

check 'no GRH unless it is required' 'strict madlab query sm ClassPortInfo' '^to lid 5 sl 0 index 0 gid ::\n'
check 'a GRH to the SA' 'strict GRH_REQUIRED=1 madlab query sm NodeRecord' 'gid fe80::200:0:0:2\n.*spine'
check 'a GRH to a LID' 'strict GRH_REQUIRED=1 madlab query lid:4 PortCounters' \
	"to lid 4 [^\\n]* gid $(gid_of hdr2)\\n.*SymbolErrorCounter: 7"
check 'a GRH in a snapshot' 'strict GRH_REQUIRED=1 madlab snapshot' \
	"gid $(gid_of hdr2)\\n.*SymbolErrorCounter: 7" warning
check 'a snapshot follows redirections' 'strict PMA_MOVED=1 madlab snapshot' \
	'to lid 4 sl 1.*SymbolErrorCounter: 7' warning

# redirected LID GID P_KEY asks ndr2 for the SA's nodes.
redirected() {
	local ready server status

	exec {ready}< <(madlab run --in lab -n ndr2 -- sh -c 'echo $$; exec "$@"' sh "$helpers/redirector" "$@")
	read -r -u "$ready" server && read -r -u "$ready" _ || return 2
	on hdr1 -- madlab query lid:2 NodeRecord
	status=$?
	kill "$server"
	cat <&"$ready"
	return $status
}
check 'a redirection to a LID' 'redirected 5 :: 0xffff' spine
check 'a redirection to a GID' 'redirected 0 "$(gid_of leaf1)" 0xffff' spine
check 'a loop' 'exits 1 redirected 2 :: 0xffff' 'redirected more than 4 times'
check 'no address' 'exits 1 redirected 0 :: 0xffff' 'no valid address'
check 'another partition' 'exits 1 redirected 5 :: 0x8005' 'P_Key 0x8005, which the local port lacks'

p_keys() {
	on hdr1 -- madlab query dr:0 P_KeyTable --set "P_Key[0]=$1" --set "P_Key[1]=$2" --set "P_Key[2]=$3" >/dev/null
}
check 'the full default P_Key' 'p_keys 0x8005 0x7fff 0xffff && strict madlab query lid:4 PortCounters' \
	'index 2 .*SymbolErrorCounter: 7'
check 'or else the limited one' 'p_keys 0x8005 0x7fff 0 && strict madlab query sm NodeRecord' 'index 1 .*spine'
