#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# libibmad has no CM fields, so this position is from Linux's include/rdma/ibta_vol1_c12.h.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# Byte 139 of the attribute, which is followed by 92 more, the ICRC and the VCRC.
byte_139() { tail -c 99 "$1" | od -An -N1 -tx1; }

check 'SAPSupported follows the alternate LocalACKTimeout' \
	'madlab encode -w req.pcap <<<"{\"ConnectRequest\": {\"SAPSupported\": 1,
		\"Alternate\": {\"LocalACKTimeout\": 16}}}" && byte_139 req.pcap' '^ 84\n'
check 'and is a field, not a reserved bit' 'madlab dissect -T json req.pcap' '"SAPSupported":1' 'reserved'
