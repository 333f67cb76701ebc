#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# What ibnetdiscover and ibportstate make of HDR, NDR and XDR links.
# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"
fabric=$SOURCE_DIR/examples/speeds.yaml

check 'ibnetdiscover prints HDR and NDR' 'on "$fabric" ibnetdiscover' \
	'"hdr" lid 1 4xHDR\n.*"ndr" lid 2 4xNDR\n.*"slow" lid 4 4xEDR\n'
for port in '10 1' '1 1'; do
	check "ibportstate $port is quiet on a healthy HDR link" "on \"\$fabric\" ibportstate $port query" \
		'LinkSpeedExtActive:\.+53.125 Gbps' 'ibwarn|rather than'
done
# Later versions look for a switch's capabilities in the wrong port, and never warn.
if (($(pkg-config --modversion libibumad | cut -d . -f 3) <= 44)); then
	check 'ibportstate warns of HDR that runs at EDR' 'on "$fabric" ibportstate 10 4 query' \
		'operating at active extended speed 2 rather than 4 \(53.125 Gbps\)'
else
	skip "ibportstate's warning" 'this version has none for a switch'
fi
if [[ $MADLAB_NEW_RDMA_CORE ]]; then
	check 'a newer ibnetdiscover prints XDR' 'on "$fabric" "$MADLAB_NEW_RDMA_CORE/sbin/ibnetdiscover"' \
		'"hdr" lid 1 4xHDR\n.*"ndr" lid 2 4xNDR\n.*"xdr" lid 3 4xXDR\n'
else
	skip 'XDR' 'MADLAB_NEW_RDMA_CORE does not name the prefix of a newer rdma-core'
fi
