# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash
# Sourced by test scripts: TAP output, a scratch folder, and fabrics that end with the script.

scratch=$(mktemp -d) && mkdir "$scratch/work" && cd "$scratch/work" || exit 2
export MADLAB_RUNTIME_DIR=$scratch
checks=0 failures=0 background_pids=()

stop_background() {
	local pid

	for pid in "${background_pids[@]}"; do
		jobs -p | grep -qx "$pid" && kill -9 "$pid"
		wait "$pid"
	done 2>/dev/null
	background_pids=()
}

finish() {
	local status=$?

	stop_background
	cd / && rm -rf "$scratch"
	echo "1..$checks"
	exit $((status || failures))
}
trap finish EXIT

# background COMMAND... starts a program that ends with the script; $! is its id.
background() {
	"$@" >>"$scratch/background.log" 2>&1 </dev/null &
	background_pids+=($!)
}

# check NAME COMMAND [WANT [FORBID]] passes if the shell COMMAND exits 0 and its output, stderr
# included, matches the Perl expression WANT and not FORBID. A dot matches newlines.
check() {
	local output=$scratch/output

	checks=$((checks + 1))
	if { eval "$2"; } >"$output" 2>&1 </dev/null &&
		{ [[ -z $3 ]] || LC_ALL=C grep -aPzq -- "(?s)$3" "$output"; } &&
		! { [[ -n $4 ]] && LC_ALL=C grep -aPzq -- "(?s)$4" "$output"; }; then
		echo "ok $checks - $1"
	else
		failures=$((failures + 1))
		echo "not ok $checks - $1"
		printf '%s\n' "ran: $2" "wanted: $3" "$(head -c 3000 "$output")" | sed 's/^/# /'
	fi
}

skip() {
	checks=$((checks + 1))
	echo "ok $checks - $1 # SKIP $2"
}

# exits STATUS COMMAND... succeeds if the command exits with STATUS.
exits() {
	"${@:2}"
	(($? == $1))
}

# eventually COMMAND repeats the shell COMMAND until it succeeds: for up to a minute, or briefly once
# a check has failed.
eventually() {
	local deadline=$((SECONDS + (failures ? 5 : 60)))

	until eval "$1" >/dev/null 2>&1; do
		((SECONDS < deadline)) || return 1
		sleep 0.05
	done
}

is_sanitizer_build() {
	[[ $(madlab run -- printenv LD_PRELOAD) == *san.so* ]]
}
