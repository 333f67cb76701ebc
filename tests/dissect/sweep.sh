#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Gives the sweep program every example, link layer and container.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

madlab encode -w wrappers.pcapng "$SOURCE_DIR/tests/dissect/wrappers.json"
"$BUILD_DIR/tests/dissect/random-mads" >random.pcap
raw_erf "$samples/ndr.pcap" >ndr.erf
editcap -F pcapng "$samples/ndr.pcap" ndr.pcapng
for program in gzip xz zstd; do
	"$program" <"$samples/ndr.pcap" >"ndr.$program"
done
tail -c 262 "$samples/ndr.pcap" | od -Ax -tx1 -N256 >ndr.hex

# shellcheck disable=SC2034
sweep=$BUILD_DIR/tests/dissect/sweep
check_without_madlab "the examples" '"$sweep" "$samples"/*.pcap'
check "each link layer and container" '"$sweep" wrappers.pcapng ndr.*'
check_without_madlab "random bytes in every attribute" '"$sweep" random.pcap'
if [[ $MADLAB_REAL_FILES ]]; then
	check_without_madlab "real captures" '"$sweep" "$MADLAB_REAL_FILES"/captures/*.pcap'
else
	skip "real captures" 'MADLAB_REAL_FILES is not set'
fi
