#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# --sm depends on nothing of the host's, and says so when its own files do not fit.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

mkdir elsewhere small bin
check 'OSM_ variables do not apply' \
	'OSM_CACHE_DIR=$PWD/elsewhere OSM_TMP_DIR=$PWD/elsewhere OSM_UMAD_MAX_PENDING=777 \
		madlab run --sm -- sh -c "cat \$MADLAB_FABRIC/opensm.log" && rmdir elsewhere' \
	'SUBNET UP' '777 pending'

ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e trace=%file,sendto madlab run --sm -- true
check 'no path of the host'"'"'s opensm is touched' 'grep opensm calls' 'opensm/guid2lid' \
	'"/etc/opensm|"/var/(log|cache)'
check 'nor is its syslog' 'cat calls' 'opensm/guid2lid' 'sendto.[^\n]*OpenSM|"/dev/console'

# This opensm fills the file system through its log, and then starts the real one.
printf '#!/bin/sh\nyes filler\nexec %s "$@"\n' "$(command -v opensm)" >bin/opensm
chmod +x bin/opensm
on_small_tmpfs() {
	PATH=$PWD/bin:$PATH MADLAB_RUNTIME_DIR=$PWD/small unshare -Urm sh -c \
		'mount -t tmpfs -o size=4m tmpfs small && timeout 50 madlab run --sm -- true'
}

# on_small_shm SIZE HOSTS SCRIPT
on_small_shm() {
	mkdir -p tmp && MADLAB_RUNTIME_DIR='' TMPDIR=tmp unshare -Urm sh -c \
		'mount -t tmpfs -o "size=$0" tmpfs /dev/shm && madlab run -f "fat-tree:hosts=$1" --sm -- sh -ec "$2"' "$@"
}

if unshare -Urm mount -t tmpfs tmpfs small 2>/dev/null; then
	check 'a file system that fills is named as the cause' 'exits 125 on_small_tmpfs' \
		'no room.*set MADLAB_RUNTIME_DIR'
	check 'opensm keeps its files out of /dev/shm, and they end with the fabric' \
		'on_small_shm 2m 1000 "ls tmp/*; grep -c \"SUBNET UP\" \$MADLAB_FABRIC/opensm.log; madlab ctl reset" && rmdir tmp' \
		'guid2lid\n.*opensm.log\n.*1\n'
	check 'tables that cannot fit are refused before opensm starts' \
		'exits 125 on_small_shm 6m 4000 true && rmdir tmp' 'needs \d MiB: no room.*set MADLAB_RUNTIME_DIR'
else
	skip 'a file system that fills is named as the cause' 'no user namespaces'
fi
