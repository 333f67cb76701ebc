# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash
# Runs the calling script inside fabric.topo. The LIDs: on spine (10), admin (1) and near (2); on
# leaf (11), ports 1 to 4, ndr (3), hdr (4), narrow (5) and edr (6). Ports 8 join them, at HDR.

if [[ -z $IN_AGENTS_FABRIC ]]; then
	IN_AGENTS_FABRIC=1 exec madlab run -f "$SOURCE_DIR/tests/sim/agents/fabric.topo" -n admin -- "$0"
fi

# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
PATH=$PATH:$BUILD_DIR/tests/sim/agents

# counter NAME PERFQUERY-ARGUMENT... prints one value.
counter() {
	perfquery "${@:2}" | sed -n "s/^$1:\.*//p"
}
