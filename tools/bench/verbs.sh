# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash disable=SC2154,SC2016
# More rows of costs: verbs programs on two hosts, against what the kernel offers two processes.

cost_rows+=(write-bw write-lat one-core)

# between_hosts COMMAND... runs a server and its client, and prints what the client prints.
# The servers listen on every address, so they get a network namespace that nobody can reach.
between_hosts() {
	cat >pair.yaml <<-END
		nodes:
		  client: {device: connectx-8}
		  server: {device: connectx-8}
		  switch: {device: quantum-2, speed: xdr}
		links:
		  - client/1 -- switch/1
		  - server/1 -- switch/2
	END
	"${pinned[@]}" unshare -Urn madlab run -f pair.yaml -- timeout 120 bash -ec '
		ip link set lo up
		madlab run -n server -- "$@" >&2 &
		until [[ $(ss -Hltn) ]]; do
			kill -0 $!
			sleep 0.05
		done
		madlab run -n client -- "$@" 127.0.0.1
		wait $!' bash "$@"
}

# add_sample AWK-PROGRAM COMMAND... has the program turn the command's output into seconds.
add_sample() {
	local seconds

	seconds=$("${@:2}" | awk "$1") && [[ $seconds ]] && echo "$seconds 0" >>"$samples"
}

# The time of one write of 64 KiB. perftest gives millions of them a second.
cost_write_bw() {
	local size=65536 writes=50000

	if [[ $1 == madlab ]]; then
		add_sample '$1 > 0 { print 1e-6 / $1 }' \
			between_hosts ib_write_bw -F -N -s $size -n $writes --output=message_rate
	else
		add_sample '{ print }' bench-vm-write $size $writes
	fi
}

# The latency that perftest prints is one way. The other side is a whole round trip.
cost_write_lat() {
	local trips=20000

	if [[ $1 == madlab ]]; then
		add_sample '$1 > 0 { print $1 / 1e6 }' \
			between_hosts ib_write_lat -F -n $trips --output=latency
	else
		add_sample '{ print }' bench-tcp-trip $trips
	fi
}

# A round trip between two programs that poll, and share a core.
cost_one_core() {
	local trips=5000 core pinned

	core=$(awk -F '[-,\t]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
	pinned=(taskset -c "$core")
	if [[ $1 == madlab ]]; then
		add_sample '/usec\/iter/ { print $(NF - 1) / 1e6 }' \
			between_hosts ibv_rc_pingpong -s 1 -n $trips
	else
		add_sample '{ print }' "${pinned[@]}" bench-tcp-trip $trips
	fi
}
