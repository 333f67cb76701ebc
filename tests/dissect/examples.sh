#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Each file in captures/ gives its expected output, and its command remakes it.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

# What differs from run to run is left out.
gist() {
	madlab dissect "$1" | sed -E 's/^ *[0-9]+ +[0-9.]+//; s/\([0-9.]+ [mun]?s after/(/; /(Pong|HostInfo)/s/".*"//'
}

for file in "$samples"/*.pcap; do
	name=$(basename "$file" .pcap)
	check "$name gives its expected output" 'madlab dissect -V "$file" | diff - "$samples/$name.txt"'
	check "$name can be remade" 'timeout 60 "$samples/remake" "$name" && same gist "$file" "$name.pcap"'
	check_without_madlab "$name is listed" 'grep -F "\`$name\`" "$samples/README.md"'
done

for link in 'hdr:4x HDR, 200' 'ndr:4x NDR, 400' 'xdr:4x XDR, 800'; do
	check "${link#*:} Gb/s" 'madlab dissect "$samples/${link%:*}.pcap"' "Active, ${link#*:} Gb/s"
done
check "there is an example of each class that has a public layout" \
	'madlab dissect -e frame.class "$samples"/*.pcap | LC_ALL=C sort -u | xargs' \
	'^BM CC CM DevMgt Mlnx Perf Ping SNMP Subn SubnAdm SubnDirected SysStat\n'
