#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Hosts: which adapters appear together, and under which names.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

cp "$SOURCE_DIR/examples/rails.yaml" "$SOURCE_DIR/tests/sim/two-adapters.topo" .
cat >odd.yaml <<'END'
nodes:
  ten: {description: "n1 mlx5_10"}
  two: {description: "n1 mlx5_2 "}
  hca: {description: "n1 HCA-2"}
  extra: {host: n1}
  named: {host: n1, device-name: ibp65s0}
  old: {description: "n2 HCA-1", device: connectx-3}
  twin: {description: "n2 mlx4_0", device: connectx-3}
  new[1-2]: {description: "localhost HCA-[1-2]"}
  words: {description: "rack1 node3"}
  sharp: {description: "Mellanox Technologies Aggregation Node"}
  sw: {device: quantum-2}
links:
END
port=0
for node in ten two hca extra named old twin new1 new2 words sharp; do
	echo "  - $node/1 -- sw/$((++port))"
done >>odd.yaml

# on SOURCE NODE COMMAND...
on() {
	madlab run -f "$1" -n "$2" -- "${@:3}"
}

# Each device of each host, with what a site's scripts would know it by.
inventory() {
	madlab run -f "$1" -- sh -c 'madlab ctl hosts | sort | while read -r host; do
		madlab run -n "$host" -- sh -c "cd /sys/class/infiniband && grep . */node_guid"
	done'
}

addresses() {
	on rails.yaml "$1" sh -c 'cd /sys/class/infiniband && grep . */node_desc && realpath */device &&
		ls -d */device/net/*'
}

check '-n HOST shows its adapters' 'on rails.yaml gpu3 sh -c "cat /sys/class/infiniband/*/node_desc"' \
	'^gpu3 mlx5_0\ngpu3 mlx5_1\ngpu3 mlx5_2\ngpu3 mlx5_3\n$'
check '-n ADAPTER makes it the default' 'on rails.yaml gpu3-hca2 smpquery -D nodedesc 0' 'gpu3 mlx5_2'
check 'for libibverbs too' 'on rails.yaml gpu3-hca2 ibv_devices' '-\n +mlx5_2'
check 'and renames nothing' 'same addresses gpu3 gpu3-hca2'
check 'SIM_HOST takes a host' 'madlab run -f rails.yaml -- env SIM_HOST=gpu5 smpquery -C mlx5_1 -D nodedesc 0' \
	'gpu5 mlx5_1'
check 'a dump names hosts and devices' 'on two-adapters.topo alpha ibstat -l' '^mlx5_0\nmlx5_4\n$'
check 'so do iblinkinfo, a capture and a snapshot' '
	madlab run -f two-adapters.topo --capture walk.pcap -- sh -c "iblinkinfo >links && ibnetdiscover &&
		madlab snapshot >snapshot.yaml" >/dev/null &&
	for source in links walk.pcap snapshot.yaml; do on $source alpha ibstat -l 2>/dev/null; done' \
	'^(mlx5_0\nmlx5_4\n){3}$'
check 'every form of name' 'on odd.yaml n1 ibstat -l' '^ibp65s0\nmlx5_0\nmlx5_1\nmlx5_10\nmlx5_2\n$'
check 'the list of hosts' 'madlab run -f odd.yaml -- madlab ctl hosts | sort' \
	'^n1\nn2\nnew1\nnew2\ntwin\nwords\n$'
check 'what a launcher asks' 'madlab run -f odd.yaml -- madlab ctl get hca host device-name adapters' \
	'^n1\nmlx5_1\nnamed\nhca\ntwo\nten\nextra\n$'
check 'show yaml carries them' 'madlab run -f odd.yaml -- madlab ctl show yaml >shown.yaml &&
	same inventory odd.yaml shown.yaml'
check 'after a description has changed too' 'madlab run -f odd.yaml -- sh -c "
		madlab ctl set two NodeDescription.NodeString=x &&
		madlab ctl set words \"NodeDescription.NodeString=n1 mlx5_0\" && madlab ctl show yaml" >shown.yaml &&
	same inventory odd.yaml shown.yaml'
check 'a fault needs an adapter' 'exits 1 madlab run -f rails.yaml -- madlab ctl fault gpu3 silent' \
	"several adapters; name one, such as 'gpu3-hca0'"
check 'a host is suggested' 'exits 125 on two-adapters.topo alpah true' "did you mean 'alpha'"
check 'a name that no device can have' 'echo "nodes: {a: {device-name: ../x}}" >bad.yaml &&
	exits 125 on bad.yaml a true' "bad.yaml:1: '../x' cannot name a device"
