#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# run, up, down and ls: the command line, exit statuses, signals and cleaning up.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

fabric=$SOURCE_DIR/tests/sim/preload/lab.yaml
base=$MADLAB_RUNTIME_DIR/madlab-$(id -u)
local_name='smpquery -D nodedesc 0'

check 'the built-in fabric has HDR and NDR links' 'madlab run -- ibnetdiscover' '(?=.*4xHDR)(?=.*4xNDR)'
check 'the status is that of the command' 'exits 7 madlab run -- sh -c "exit 7"'
check 'a killed command gives 128 plus the signal' 'exits 143 madlab run -- sh -c "kill \$\$"'
check 'a missing command is 127' 'exits 127 madlab run -- no-such-tool' 'no-such-tool: command not found'
check 'a file that cannot be run is 126' 'exits 126 madlab run -- "$fabric"' 'Permission denied'
check 'a missing fabric file is 125' 'exits 125 madlab run -f absent.yaml -- true' 'absent.yaml'
check 'wrong usage is 125' 'exits 125 madlab run && exits 125 madlab run --seed x -- true' 'no command.*not .x'
check 'a seed with a leading zero is decimal' 'madlab run --seed 08 -- echo ran' '^ran\n$'
check 'options after the command are its own' 'madlab run echo --cold -n x' '^--cold -n x\n'
check 'tools are found outside PATH in sbin' 'PATH=/usr/bin:/bin "$(command -v madlab)" run -- ibstat' mlx5_0

check '-n names the node' 'madlab run -f "$fabric" -n hdr -- $local_name' '\.hdr'
check 'so does SIM_HOST' 'SIM_HOST=hdr madlab run -f "$fabric" -- $local_name' '\.hdr'
check '-n outranks SIM_HOST' 'SIM_HOST=hdr madlab run -f "$fabric" -n xdr -- $local_name' '\.xdr'
check 'SIM_HOST works inside a run' 'madlab run -f "$fabric" -n ndr -- env SIM_HOST=hdr $local_name' '\.hdr'
check 'an unknown node is 125' 'exits 125 madlab run -f "$fabric" -n hrd -- true' hrd
check 'a nested run keeps fabric and node' 'madlab run -f "$fabric" -n hdr -- madlab run -- $local_name' '\.hdr'
check 'a nested run may move' 'madlab run -f "$fabric" -- madlab run -n leaf -- $local_name' '\.leaf'
check 'a nested run with -f has its own fabric' 'madlab run -- madlab run -f "$fabric" -n hdr -- $local_name' '\.hdr'
check 'a nested run cannot start cold' 'exits 125 madlab run -- madlab run --cold -- true' 'is for a new fabric'

check '--set applies in order' \
	'madlab run -f "$fabric" --set ndr/1:speed=edr --set ndr/1:width=2x -- ibstat' 'Rate: 50\n'
check '--set takes a LID' 'madlab run --set lid:1/1:speed=edr -n lid:1 -- ibstat' 'Rate: 100\n'
check 'a wrong --set is named' 'exits 125 madlab run -f "$fabric" --set ndr/1:sped=edr -- true' 'ndr/1:sped=edr'
check '--cold leaves ports in Init' 'madlab run --cold -- ibstat' 'Initializing.*Base lid: 0\n'
check '--sm waits for opensm' 'madlab run --sm -- sh -c "sminfo && ibstat"' 'SMINFO_MASTER.*State: Active'
check '--capture writes a pcap file' \
	'madlab run --capture "$scratch/c.pcap" -- smpquery nodeinfo 1 && tshark -r "$scratch/c.pcap"' 'GetResp\(NodeInfo'
check 'opensm gets a private folder' 'madlab run -- sh -c "test -d \$OSM_CACHE_DIR && echo \$OSM_TMP_DIR"' "^$base/"
check 'unless the user chose one' 'OSM_CACHE_DIR=/mine madlab run -- printenv OSM_CACHE_DIR' '^/mine\n'
check 'ASAN_OPTIONS is added to' \
	'ASAN_OPTIONS=symbolize=1 madlab run -- printenv ASAN_OPTIONS' '^symbolize=1:verify_asan_link_order=0'
check 'nothing is left behind' 'madlab run -- ls "$base" && test ! -e "$base" && test -z "$(ls -A)"' '\w'

check 'up starts a fabric' 'madlab up lab -f "$fabric" -n hdr && madlab ls' 'NAME.*\nlab +13 +3 .*lab.yaml'
check 'a name is used once' 'exits 1 madlab up lab' 'already up'
check 'a name is not a path' 'exits 1 madlab up ../lab' 'cannot name a fabric'
check 'up -n sets the default node' 'madlab run --in lab -- $local_name' '\.hdr'
check '--in replaces itself' 'sh -c "echo \$\$; exec madlab run --in lab -- sh -c \"echo \\\$\\\$\""' '^(\d+)\n\1\n'
check 'a change lasts' \
	'madlab run --in lab --set hdr/1:speed=edr -- true && madlab run --in lab -- ibstat' 'Rate: 100\n'
check 'a wrong name gets the nearest' 'exits 125 madlab run --in lba -- true' "no fabric 'lba'.*lab"

background madlab run --in lab -- ibping -S
server=$!
eventually 'madlab run --in lab -n ndr -- ibping -c 1 -t 100 -G "$(madlab run --in lab -- ibstat -p)" | grep " 1 received"'
check 'a tool whose fabric is gone says so' \
	'! madlab run --in lab -- sh -c "madlab down lab && $local_name"' 'madlab: .*fabric'
check 'so does one that was waiting' 'eventually "! kill -0 $server" && cat "$scratch/background.log"' 'fabric has ended'
check 'down leaves nothing' 'test ! -e "$base" && madlab ls && exits 1 madlab down lab' "^madlab: no fabric 'lab'"
check 'down ends the opensm of up --sm' \
	'madlab up sm --sm && madlab run --in sm -- sminfo && madlab down sm &&
	 ! grep -ls "$base/sm@" /proc/[0-9]*/maps' SMINFO_MASTER

background madlab run -- sh -c 'trap "exit 42" TERM; touch "$0"; while sleep 0.05; do :; done' "$scratch/trapping"
runner=$!
eventually 'test -e "$scratch/trapping"'
kill "$runner"
wait "$runner"
check 'a signal is passed on' "test $? = 42 && test ! -e '$base'"

background madlab run -- sh -c 'echo $$ >"$0"; exec sleep 600' "$scratch/pid"
runner=$!
eventually 'test -s "$scratch/pid"'
check 'a live private fabric is neither listed nor removed' 'test -z "$(madlab ls)" && test -d "$base"'
kill -9 "$runner"
wait "$runner" 2>/dev/null
check 'the command dies with a killed run' 'test -s "$scratch/pid" && eventually "! test -e /proc/$(<"$scratch/pid")/fd/0"'
check 'and the next command cleans up' 'test -d "$base" && madlab ls && test ! -e "$base"'
check 'runs at the same time keep clear of each other' \
	'seq 60 | xargs -P 12 -I{} madlab run -- smpquery nodedesc 1 | grep -c "^Node Description" && test ! -e "$base"' \
	'(^|\n)60\n$'

for prefix in staged 'with space'; do
	mkdir -p "$scratch/$prefix"
	check_without_madlab "an installation works when moved to '$prefix'" \
		'DESTDIR=$scratch/$prefix meson install -C "$BUILD_DIR" --no-rebuild --quiet &&
		 "$(find "$scratch/$prefix" -type f -path "*/bin/madlab")" run -- sh -c "ibstat; cat /proc/self/maps"' \
		"Active.*$prefix/[^\n]*libmadlab-preload"
done
