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

	# A background job that is killed before its exec runs this trap too.
	((BASHPID == $$)) || return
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

# matches EXPRESSION FILE takes a Perl expression, in which a dot matches newlines.
matches() {
	LC_ALL=C grep -aPzq -- "(?s)$1" "$2"
}

# Runs in this shell, so that a check can keep a variable or wait for a job.
run_with_pipefail() {
	local -

	set -o pipefail
	eval "$1"
}

# check NAME COMMAND [WANT [FORBID]] passes if the shell COMMAND exits 0, under pipefail, and its
# output, stderr included, matches WANT and not FORBID. An empty WANT fails: it would match anything.
check() {
	local output=$scratch/output

	checks=$((checks + 1))
	if run_with_pipefail "$2" >"$output" 2>&1 </dev/null &&
		{ (($# < 3)) || { [[ $3 ]] && matches "$3" "$output"; }; } &&
		{ (($# < 4)) || { [[ $4 ]] && ! matches "$4" "$output"; }; }; then
		echo "ok $checks - $1"
	else
		failures=$((failures + 1))
		echo "not ok $checks - $1"
		printf '%s\n' "ran: $2" "wanted: $3" "$(head -c 3000 "$output")" | sed 's/^/# /'
	fi
}

# check_lacks NAME COMMAND FORBID is for a COMMAND whose status proves that it did its work.
check_lacks() {
	check "$1" "{ $2; } && echo succeeded" succeeded "$3"
}

# check_without_madlab is check for what does not rest on the madlab on PATH, such as a library.
check_without_madlab() {
	[[ $MADLAB_IS_STUB ]] || check "$@"
}

skip() {
	checks=$((checks + 1))
	echo "ok $checks - $1 # SKIP $2"
}

# same COMMAND A B succeeds if COMMAND prints something for A, and the same for B.
same() {
	"$1" "$2" >want && "$1" "$3" >got && [[ -s want ]] && diff -a want got
}

# exits STATUS COMMAND... succeeds if the command exits with STATUS.
exits() {
	"${@:2}"
	(($? == $1))
}

# cut_short COMMAND... also succeeds if the command's reader stops before the end.
cut_short() {
	"$@" || (($? == 128 + 13))
}

# endless START REPEAT prints START, and then REPEAT until nobody reads.
endless() {
	printf %s "$1"
	cut_short tr -d '\n' < <(yes "$2")
}

# eventually COMMAND repeats the shell COMMAND until it succeeds: for up to a minute, or briefly once
# a check has failed. WAIT_SECONDS overrides both.
eventually() {
	local deadline=$((SECONDS + ${WAIT_SECONDS:-(failures ? 5 : 60)}))

	until eval "$1" >/dev/null 2>&1; do
		((SECONDS < deadline)) || return 1
		sleep 0.05
	done
}

# These work on the lasting fabric $lab. Tools run on $tool_node, or else on the default node.
lab=lab tool_node=

# fresh [OPTION...] replaces the fabric, and ends what ran on the old one. $fabric is its source.
fresh() {
	stop_background
	madlab down "$lab" 2>/dev/null
	rm -f ./*.log
	madlab up "$lab" ${fabric:+-f "$fabric"} "$@" >/dev/null 2>&1 || exit 2
}

tool() { timeout 120 madlab run --in "$lab" ${tool_node:+-n "$tool_node"} -- "$@"; }
ctl() { madlab ctl --in "$lab" "$@"; }

# Puts madlab in $scratch/bin, and opens the scratch folder to every user.
copy_madlab_for_others() {
	mkdir "$scratch/bin" && cp "$(command -v madlab)" "$scratch/bin" &&
		(cd "$BUILD_DIR" && cp --parents {sim/preload,tools/fuzz}/libmadlab-*.so sim/supervisor/madlab-supervisor "$scratch/bin") &&
		chmod -R a+rX "$scratch" && chmod 1777 "$scratch" "$scratch/work"
}

is_sanitizer_build() {
	[[ $(madlab run -- printenv LD_PRELOAD) == *san.so* ]]
}
