# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash disable=SC2154,SC2034,SC2016
# The rows that compare a command with the least that its job takes. Each function takes "madlab"
# or "floor".

cost_rows=(summary-cost check-cost encode-cost capture-cost record-cost snapshot-cost
	snapshot-large fuzz-cost)

# against_pcap_loop SIDE COMMAND
against_pcap_loop() {
	local file

	file=$(capture 450000) || return
	if [[ $1 == madlab ]]; then
		timed_with_findings madlab "$2" "$file"
	else
		timed bench-pcap-loop "$file"
	fi
}

cost_summary() {
	against_pcap_loop "$1" dissect
}

cost_check() {
	against_pcap_loop "$1" check
}

cost_encode() {
	if [[ $1 == madlab ]]; then
		scale_encode 1
	else
		timed madlab dissect -K -T json "$(capture "$small_capture")"
	fi
}

plain_discovery() {
	timed madlab run -f "$(topology 4000)" -- ibnetdiscover
}

cost_capture() {
	if [[ $1 == madlab ]]; then
		scale_capture 10
	else
		plain_discovery
	fi
}

cost_record() {
	if [[ $1 == madlab ]]; then
		scale_record 10
	else
		plain_discovery
	fi
}

# The fabric is already running, so neither side pays for it.
cost_snapshot() {
	use_fabric 4000 || return
	if [[ $1 == madlab ]]; then
		timed madlab run --in "$fabric" -- madlab snapshot
	else
		timed_ibqueryerrors madlab run --in "$fabric" -- ibqueryerrors
	fi
}

# This one is for its memory, which includes that of the simulated fabric: the floor.
cost_snapshot_large() {
	local command=(true)

	[[ $1 == floor ]] || command=(madlab snapshot)
	timed madlab run -f fat-tree:hosts=45000 -- "${command[@]}"
}

# 5,000 runs on one core, against starting the program as often. They include confirming a hang.
cost_fuzz() {
	local runs=5000 query=(smpquery -D portinfo 0 1) one_core

	one_core=(taskset -c "$(grep -oP '^Cpus_allowed_list:\s+\K\d+' /proc/self/status)")
	if [[ $1 == madlab ]]; then
		rm -rf findings
		timed_with_findings "${one_core[@]}" madlab fuzz -o findings -j 1 --seed "$seed" \
			--runs "$runs" -- "${query[@]}"
	else
		timed "${one_core[@]}" madlab run -- \
			sh -ec 'for run in $(seq "$0"); do "$@"; done' "$runs" "${query[@]}"
	fi
}
