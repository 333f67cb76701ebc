# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash
# Tables from the real opensm.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

PATH=$PATH:/usr/sbin

# route FOLDER FABRIC [OPENSM-OPTION]... leaves opensm's dumps and a capture of its sweep in FOLDER.
route() {
	mkdir -p "$1"
	OSM_CACHE_DIR=$PWD/$1 OSM_TMP_DIR=$PWD/$1 madlab run --cold -f "$2" --capture "$1/sweep.pcap" -- \
		opensm -o -D 0x43 -f "$PWD/$1/log" --dump_files_dir "$PWD/$1" "${@:3}" >/dev/null
}

# routes_of FOLDER [OPTION]... analyses the dumps.
routes_of() {
	madlab routes "${@:2}" "$1/opensm-subnet.lst" "$1/opensm.fdbs"
}

# end_field FOLDER NAME FIELD prints a field of a node in opensm-subnet.lst, as a hex number.
end_field() {
	grep -o "NodeGUID:[^{]*{$2} LID:...." "$1/opensm-subnet.lst" | sed -n "1s/.*$3:\([^ ]*\).*/0x\1/p"
}

# set_route FOLDER SWITCH HOST ENTRY changes a line of opensm.fdbs; ENTRY is a port, or UNREACHABLE.
set_route() {
	local entry=$4

	[[ $entry == UNREACHABLE ]] || printf -v entry '%03d  : 01   : yes' "$entry"
	sed -i "/Switch $(end_field "$1" "$2" NodeGUID)/,/^dump/s/^\($(end_field "$1" "$3" LID) : \).*/\1$entry/" \
		"$1/opensm.fdbs"
}
