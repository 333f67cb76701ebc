# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash disable=SC2154,SC2034,SC2016
# The rows that time a feature on a small and a tenfold input. Each function takes 1 or 10, so a
# ratio well above 10 is a feature that grows faster than its job.

scaling_rows=(dissect stats check encode gzip pcapng start-up start capture record snapshot
	replay sa-nodes sa-ports sa-paths sa-guid flap sysfs fuzz routes-small routes-large diff
	timeline html start-linkinfo start-db-csv start-snapshot)

small_capture=50000 small_fabric=3276

# derived SCALE SUFFIX COMMAND... prints the name of what COMMAND makes of a capture on its stdin.
derived() {
	local file

	file=$(capture $(($1 * small_capture))) || return
	[[ -s $file.$2 ]] || "${@:3}" <"$file" >"$file.$2" || return
	echo "$file.$2"
}

# on_fabric SCALE COMMAND... times the command on a fabric that is already running.
on_fabric() {
	use_fabric $(($1 * small_fabric)) && timed madlab run --in "$fabric" -- "${@:2}"
}

scale_dissect() {
	timed madlab dissect "$(capture $(($1 * small_capture)))"
}

scale_stats() {
	timed madlab stats "$(capture $(($1 * small_capture)))"
}

scale_check() {
	timed_with_findings madlab check "$(capture $(($1 * small_capture)))"
}

scale_timeline() {
	timed madlab timeline "$(capture $(($1 * small_capture)))"
}

scale_html() {
	timed_with_findings madlab check -T html "$(topology $(($1 * small_fabric)))"
}

# Two formats, so that each node has to be matched with its counterpart.
scale_diff() {
	local hosts=$(($1 * small_fabric))

	timed_with_findings madlab diff "$(topology "$hosts")" "$(printed "$hosts" links iblinkinfo)"
}

scale_encode() {
	timed madlab encode -w encoded.pcap "$(derived "$1" json madlab dissect -K -T json -)"
}

scale_gzip() {
	timed madlab dissect "$(derived "$1" gz gzip -1)"
}

scale_pcapng() {
	timed madlab dissect "$(derived "$1" pcapng editcap -F pcapng - -)"
}

# The fixed cost of a run: once, and ten times.
scale_start_up() {
	timed bash -ec 'for ((i = 0; i < $0; i++)); do madlab run -- true; done' "$1"
}

scale_start() {
	local hosts=$(($1 * small_fabric))

	timed madlab run -f "$(topology "$hosts")" -- smpquery nodeinfo "$hosts"
}

scale_start_linkinfo() {
	timed madlab run -f "$(printed $(($1 * small_fabric)) links iblinkinfo)" -- true
}

scale_start_db_csv() {
	local hosts=$(($1 * small_fabric))

	timed madlab run -f "$(printed "$hosts" db_csv bench-db-csv "$(topology "$hosts")")" -- true
}

scale_start_snapshot() {
	timed madlab run -f "$(printed $(($1 * small_fabric)) yaml madlab snapshot)" -- true
}

scale_capture() {
	rm -f captured.pcap
	timed madlab run -f "$(topology $(($1 * 400)))" --capture captured.pcap -- ibnetdiscover
}

scale_record() {
	rm -f recorded.pcap
	timed madlab run -f "$(topology $(($1 * 400)))" -- \
		madlab record -w recorded.pcap -- ibnetdiscover
}

scale_snapshot() {
	timed madlab run -f "$(topology $(($1 * 400)))" -- madlab snapshot
}

# A capture as the source of a fabric.
scale_replay() {
	local file=discovery$1.pcap

	if [[ ! -s $file ]]; then
		madlab run -f "$(topology $(($1 * 400)))" --capture "$file" -- \
			ibnetdiscover >/dev/null || return
	fi
	timed madlab run -f "$file" -- true
}

scale_sa_nodes() {
	on_fabric "$1" saquery NR
}

scale_sa_ports() {
	on_fabric "$1" saquery -s
}

scale_sa_paths() {
	on_fabric "$1" saquery -p --slid 1
}

scale_sa_guid() {
	local guid

	guid=$(sed -n 's/^\[1\](\([0-9a-f]*\)).*/0x\1/p' "$(topology $(($1 * small_fabric)))")
	on_fabric "$1" smpquery -G nodeinfo "${guid##*$'\n'}"
}

scale_flap() {
	local leaf=lid:$(($1 * small_fabric + 1))

	on_fabric "$1" bash -ec 'for port in {1..10}; do
		madlab ctl link "$0/$port" down
		madlab ctl link "$0/$port" up
		smpquery nodeinfo "$1"
	done' "$leaf" $(($1 * small_fabric))
}

scale_sysfs() {
	timed madlab run -- bash -ec 'for ((i = 0; i < $0; i++)); do
		for file in /sys/class/infiniband/*/ports/1/{rate,state,counters/*}; do
			read -r <"$file"
		done
	done' $(($1 * 100))
}

scale_fuzz() {
	rm -rf findings
	timed_with_findings madlab fuzz -o findings --seed "$seed" --runs $(($1 * 100)) -- \
		smpquery -t 1 portinfo 1 1
}

routes_of_hosts() {
	local shape=fat-tree:hosts=$1

	if [[ ! -s $1.fdbs ]]; then
		madlab run -f "$shape" -- ibnetdiscover >"$1.cables" || return
		bench-tables "$shape" >"$1.fdbs" || return
	fi
	timed madlab routes "$1.cables" "$1.fdbs"
}

# The tables grow with the square of the hosts.
scale_routes_small() {
	routes_of_hosts $(($1 == 1 ? 1265 : 4000))
}

# The larger file takes 2.4 GB.
scale_routes_large() {
	routes_of_hosts $(($1 == 1 ? 10362 : 32768))
}
