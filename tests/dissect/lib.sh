# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# shellcheck disable=SC2034
samples=$SOURCE_DIR/captures

# typed OBJECT... prints a capture.
typed() {
	printf '%s\n' "$@" | madlab encode
}

# bytes HEX... prints them. Blanks are ignored.
bytes() {
	printf '%b' "$(tr -d ' \n' <<<"$*" | sed 's/../\\x&/g')"
}

# hex prints its input as hex digits.
hex() {
	od -An -v -tx1 | tr -d ' \n'
}

# pcap LINK-TYPE RECORD... prints a big-endian capture of records that are given in hex.
pcap() {
	local record

	bytes a1b2c3d4 0002 0004 00000000 00000000 0000ffff "$(printf %08x "$1")"
	for record in "${@:2}"; do
		record=${record// /}
		bytes 00000001 00000002 "$(printf %08x $((${#record} / 2)){,})" "$record"
	done
}

# raw_erf FILE prints the records of one of the simulator's captures, without the pcap around them.
raw_erf() {
	bytes "$(tail -c +25 "$1" | hex | fold -w 644 | cut -c 33-)"
}

# on_fabric FILE [OPTION]... -- SCRIPT captures what a shell script does, whatever its status.
on_fabric() {
	local script=${*: -1}

	rm -f "$1"
	timeout 120 madlab run --capture "$1" "${@:2:$#-2}" sh -c "$script; true" >/dev/null 2>&1
}

# The diagnostics that a healthy default fabric answers in full.
# shellcheck disable=SC2034
diagnostics='ibnetdiscover; iblinkinfo; ibqueryerrors --details; ibqueryerrors; ibaddr; sminfo
	ibtracert 1 3; dump_fts; ibportstate -D 0,1 1; perfquery; perfquery -x; perfquery -T
	smpquery -D pkeys 0; smpquery -D sl2vl 0; smpquery -D vlarb 0 1; smpquery -D guids 0
	saquery -c; saquery -p; saquery -g; saquery -m; saquery -s; saquery NR; saquery LR
	saquery PIR; saquery SR; saquery IIR; vendstat -N 1; ibccquery CI 1; ibhosts'
