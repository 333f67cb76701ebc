#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# --sm depends on nothing of the host's, and says so when its own files do not fit.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

mkdir elsewhere small
check 'OSM_ variables do not apply' \
	'OSM_CACHE_DIR=$PWD/elsewhere OSM_TMP_DIR=$PWD/elsewhere OSM_UMAD_MAX_PENDING=777 \
		madlab run --sm -- sh -c "cat \$MADLAB_FABRIC/opensm.log" && rmdir elsewhere' \
	'SUBNET UP' '777 pending'

ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e trace=%file madlab run --sm -- true
check 'no path of the host'"'"'s opensm is touched' 'grep opensm calls' 'opensm/guid2lid' \
	'"/etc/opensm|"/var/(log|cache)'

on_tmpfs() {
	MADLAB_RUNTIME_DIR=$PWD/small unshare -Urm sh -c \
		"mount -t tmpfs -o size=$1 tmpfs small && madlab run -f fat-tree:hosts=1000 --sm -- true"
}

# From a size that holds no fabric to one that holds everything, each size fails in its own place.
grow_until_it_fits() {
	local size

	for ((size = 512; size < 65536; size += size / 8)); do
		on_tmpfs ${size}k 2>error && return
		cat error
		grep -q 'no room' error || return 1
	done
	return 1
}

if unshare -Urm mount -t tmpfs tmpfs small 2>/dev/null; then
	check 'a file system that fills is named as the cause' grow_until_it_fits \
		'--sm: no room.*set MADLAB_RUNTIME_DIR'
else
	skip 'a file system that fills is named as the cause' 'no user namespaces'
fi
