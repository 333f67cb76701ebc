#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# perftest and the examples of libibverbs, between the hosts of a fabric.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# Their servers listen on every address, so they get a network of their own if there can be one.
if [[ ! $IN_OWN_NETWORK ]] && unshare -Urn ip link set lo up 2>/dev/null; then
	trap - EXIT
	cd / && rm -r "$scratch"
	IN_OWN_NETWORK=1 exec unshare -Urn sh -c 'ip link set lo up && exec "$0"' "$0"
fi

madlab up lab -f "$SOURCE_DIR/tests/sim/verbs/lab.yaml" || exit 1
port=$((20000 + $$ % 10000))

on() {
	timeout 60 madlab run --in lab -n "$1" -- "${@:2}"
}

is_listening() {
	[[ $(ss -Hltn "sport = :$port") ]]
}

# serve NODE PROGRAM... starts a server on a free port, and waits until it listens. $! is its id.
serve() {
	port=$((port + 1))
	while is_listening; do
		port=$((port + 1))
	done
	: >"$scratch/background.log"
	background madlab run --in lab -n "$1" -- "${@:2}" -p $port
	eventually is_listening
}

# pair CLIENT SERVER PROGRAM... succeeds if both ends do.
pair() {
	serve "${@:2}" && on "$1" "${@:3}" -p $port 127.0.0.1 && wait $! && cat "$scratch/background.log"
}

counter() {
	on "$1" perfquery -x | sed -n "s/^$2:\.*//p"
}

has_sent_much() {
	(($(counter "$1" PortXmitData) > before + 1000000))
}

# interrupt_with COMMAND... runs it in the middle of a transfer, and prints what the sender says.
interrupt_with() {
	local client

	before=$(counter a PortXmitData)
	serve b ib_send_bw -F -u 8 -n 100000000 || return
	server=$!
	on a ib_send_bw -F -u 8 -n 100000000 -p $port 127.0.0.1 &
	client=$!
	eventually 'has_sent_much a' && "$@"
	! wait $client
}

kill_server() {
	kill -9 "$server"
}

for type in rc uc ud srq; do
	check "ibv_${type}_pingpong -c" "pair a b ibv_${type}_pingpong -n 50 -c" '50 iters.*50 iters' 'invalid data'
	check "ibv_${type}_pingpong -e" "pair a b ibv_${type}_pingpong -n 50 -e" '50 iters.*50 iters'
done

for verb in send write read atomic; do
	check "ib_${verb}_bw" "pair a b ib_${verb}_bw -F -n 50" '\n \d+ +50 +\d'
	check "ib_${verb}_lat" "pair a b ib_${verb}_lat -F -n 50" '\n \d+ +50 +\d'
done
check 'a program that links the mlx5 provider gets no warning' 'pair a b ib_write_bw -F -n 50' 'mlx5_0' 'Warning'
check 'ib_send_bw with events' 'pair a b ib_send_bw -F -n 50 -e' '\n 65536 +50 +\d'
check 'ib_send_bw over UC' 'pair a b ib_send_bw -F -n 50 -c UC' '\n 65536 +50 +\d'
check 'ib_send_bw over UD' 'pair a b ib_send_bw -F -n 50 -c UD' '\n 4096 +50 +\d'
check 'a NetXtreme, by GID' 'pair eth1 eth2 ib_write_lat -F -n 50' 'Max inline data : 96\[B\].*\n 2 +50 +\d'

# Each of the 16 packets of a message has 24 bytes of headers. Reading the counters costs MADs.
sent=$(counter a PortXmitData) received=$(counter b PortRcvData)
words=$((100 * (65536 + 16 * 24) / 4))
check 'perfquery shows the bytes at both ends' 'pair a b ib_write_bw -F -n 100 &&
	sent=$(($(counter a PortXmitData) - sent - words)) received=$(($(counter b PortRcvData) - received - words)) &&
	((sent >= 0 && sent < 1000 && received >= 0 && received < 1000))'

check 'a reset takes them back' 'madlab ctl --in lab reset && (($(counter a PortXmitData) < 1000))'

serve b ibv_rc_pingpong
check 'rdma resource counts what a program holds' 'on b rdma resource' 'pd 1 cq 1 qp 1 cm_id 0 mr 1 ctx 1'
check 'and does not list its QP as none' '! on b rdma resource show qp' 'not supported'
kill -9 $!
wait $!
check 'a killed program holds nothing' 'on b rdma resource' 'pd 0 cq 0 qp 0 cm_id 0 mr 0 ctx 0'

# A loaded machine may be slower, but none is faster.
check 'a 1x SDR cable paces the sender' 'pair a slow ib_write_bw -F -n 200 -N --report_gbits' \
	'\n 65536 +200 +\S+ +([01]\.\d+|2\.00) '

check 'a delay on a port adds to the latency' \
	'madlab ctl --in lab fault left/9 delay=1ms && pair a b ib_read_lat -F -n 20' '\n 2 +20 +\d{4,}\.'
check 'RC sends again what a port drops' \
	'madlab ctl --in lab fault left/9 none && madlab ctl --in lab fault left/9 drop=0.1 &&
		pair a b ib_send_lat -F -n 50 -u 8' '\n 2 +50 +\S+ +\d{3,}\.'
madlab ctl --in lab fault left/9 none

background madlab run --in lab -n b -- sh -c 'exec stdbuf -oL ibv_asyncwatch >events'
watcher=$!
eventually 'grep -q "async event FD" events'
check 'a pulled cable ends a transfer' 'interrupt_with madlab ctl --in lab link b/1 down' 'status 12'
check 'ibv_asyncwatch reports it' 'eventually "grep -q PORT_ERR events" && cat events' 'IBV_EVENT_PORT_ERR \(10\), port 1'
check 'and its return' 'madlab ctl --in lab link b/1 up && eventually "grep -q PORT_ACTIVE events" && kill $watcher'
stop_background

check 'a killed peer ends a transfer' 'interrupt_with kill_server' 'status 12'
stop_background

if [[ $MADLAB_NEW_RDMA_CORE ]]; then
	for type in rc uc ud srq; do
		check "a newer ibv_${type}_pingpong" \
			"pair a b $MADLAB_NEW_RDMA_CORE/bin/ibv_${type}_pingpong -n 50 -c -e" '50 iters.*50 iters' 'invalid data'
	done
	check 'ibv_query_port_speed()' "on a $MADLAB_NEW_RDMA_CORE/bin/ibv_devinfo -v" 'effective_speed:\s+400.0 Gbps'
else
	skip 'a newer rdma-core' 'MADLAB_NEW_RDMA_CORE does not name its prefix'
fi
