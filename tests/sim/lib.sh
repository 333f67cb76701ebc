# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash
# Real tools on the fabric of fabric.yaml.

# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
fabric=$SOURCE_DIR/tests/sim/fabric.yaml
tool_node=manager

on() { tool_node=$1 tool "${@:2}"; }
serve() { background madlab run --in lab -n "$1" -- "${@:2}"; }

# start_opensm NODE [OPTION...] logs to NODE.log; $! is its id.
start_opensm() {
	mkdir -p "$scratch/cache-$1"
	OSM_CACHE_DIR=$scratch/cache-$1 serve "$1" opensm -d2 -f "$PWD/$1.log" "${@:2}"
}

subnet_up() { eventually "grep -q 'SUBNET UP' ${1:-manager}.log"; }

# is PORT KEY VALUE
is() { [[ $(ctl get "$1" "$2") == "$3" ]]; }

# milliseconds COMMAND... prints how long the command took.
milliseconds() {
	local start=${EPOCHREALTIME/./}

	"$@" >/dev/null 2>&1
	echo $(((${EPOCHREALTIME/./} - start) / 1000))
}
