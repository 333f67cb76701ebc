# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash
# Ways to look at a fabric, and to compare two.

# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
zoo=$SOURCE_DIR/tests/sim/topology/zoo.yaml
export LC_ALL=C

on() { timeout 300 madlab run -f "$1" -- "${@:2}"; }
on_zoo() { on "$zoo" "$@"; }

# get FABRIC TARGET KEY... prints the values on one line.
get() { on "$1" madlab ctl get "${@:2}" | xargs; }

# Each of these views takes a fabric.
plain() { on "$1" ibnetdiscover | grep -av 'generated on'; }
discovered() { on "$1" ibnetdiscover -f | grep -av 'generated on'; }
port_list() { on "$1" ibnetdiscover -p | sort; }
shown() { on "$1" madlab ctl show yaml; }

# LocalPortNum tells only by which way the manager came.
port_infos() {
	on "$1" madlab query sm PortInfoRecord -T json | sed 's/"LocalPortNum":[0-9]*//' | sort
}

fec_modes() {
	on "$1" madlab ctl show json |
		jq -c '.links[] | select(.fec) | [(.ends | map([.guid, .port]) | sort), .fec]' | sort
}

# refused NAME FILE TEXT WANT writes TEXT, with its backslash escapes, and expects one message.
refused() {
	printf '%b\n' "$3" >"$2"
	check "$1" "exits 125 on $2 true" "^madlab: $4[^\\n]*\\n\$"
}
