# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash disable=SC2154
# Inputs, made on first use, and the simulators that serve them.

# topology HOSTS prints the name of a dump.
topology() {
	[[ -s $1.topo ]] || bench-fat-tree "$seed" "$1" >"$1.topo"
	echo "$1.topo"
}

# printed HOSTS SUFFIX COMMAND... prints the name of what COMMAND prints on a fabric.
printed() {
	[[ -s $1.$2 ]] || madlab run -f "$(topology "$1")" -- "${@:3}" >"$1.$2" || return
	echo "$1.$2"
}

# capture MADS prints the name of a capture of the diagnostics at work.
capture() {
	local copies=() i

	if [[ ! -s tools.pcap ]]; then
		madlab run -f "$(topology 2000)" --capture tools.pcap -- \
			sh -c 'ibnetdiscover && ibqueryerrors --counters' >/dev/null || return
	fi
	if [[ ! -s $1.pcap ]]; then
		# That has over 100,000 MADs.
		for ((i = 0; i < $1; i += 100000)); do
			copies+=(tools.pcap)
		done
		madlab dissect -c "$1" -w - "${copies[@]}" | editcap -F pcap - "$1.pcap" || return
	fi
	echo "$1.pcap"
}

fabric=bench$$ fabric_shape=

# use_fabric HOSTS [OPTION]... has $fabric running, and keeps one that already is.
use_fabric() {
	[[ $fabric_shape == "$*" ]] && return
	stop_fabric
	madlab up "$fabric" -f "$(topology "$1")" "${@:2}" >&2 && fabric_shape=$*
}

stop_fabric() {
	[[ -z $fabric_shape ]] || madlab down "$fabric" >/dev/null 2>&1
	fabric_shape=
}

# ibsim's sockets are abstract, so the name is all that keeps other simulators apart.
export IBSIM_SOCKNAME=madlab-bench-$$-$RANDOM
unset IBSIM_SERVER_NAME IBSIM_SERVER_PORT SIM_HOST
ibsim_pid=

# start_ibsim HOSTS returns once it is listening.
start_ibsim() {
	stop_ibsim
	ibsim -s -n -N $((2 * $1)) -S $(($1 / 4)) -P $((10 * $1)) "$(topology "$1")" >&2 &
	ibsim_pid=$!
	until grep -aq "@$IBSIM_SOCKNAME:ctl" /proc/net/unix; do
		kill -0 "$ibsim_pid" || return
		sleep 0.02
	done
}

stop_ibsim() {
	if [[ $ibsim_pid ]]; then
		kill "$ibsim_pid" || true
		wait "$ibsim_pid" || true
	fi 2>/dev/null
	ibsim_pid=
}
