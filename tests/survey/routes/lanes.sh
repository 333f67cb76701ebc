#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Engines that break cycles with virtual lanes are never called faulty, and path SLs settle it.
# shellcheck source=tests/survey/routes/lib.sh
. "$SOURCE_DIR/tests/survey/routes/lib.sh"

torus=torus:dims=5x5,radix=6

# with_paths FOLDER [OPENSM-OPTION]... captures a sweep, and then the SA's table of all paths.
with_paths() {
	# shellcheck disable=SC2016
	OSM_CACHE_DIR=$PWD/$1 OSM_TMP_DIR=$PWD/$1 madlab run --cold -f $torus --capture "$1/paths.pcap" -- sh -c '
		opensm -d2 -f "$OSM_TMP_DIR/paths.log" "$@" &
		until grep -qs "SUBNET UP" "$OSM_TMP_DIR/paths.log"; do kill -0 $! && sleep 0.05 || exit; done
		saquery -t 60000 -p
		kill -9 $!' sh "${@:2}" >/dev/null
}

route minhop $torus
printf '%s\n' 'torus 5 5 1' \
	"xp_link $(end_field minhop switch0-0 NodeGUID) $(end_field minhop switch1-0 NodeGUID)" \
	"yp_link $(end_field minhop switch0-0 NodeGUID) $(end_field minhop switch0-1 NodeGUID)" >torus.conf

for engine in lash dfsssp torus-2QoS; do
	options=(-R "$engine" -Q --torus_config "$PWD/torus.conf")
	route $engine $torus "${options[@]}"
	check "$engine is not judged without its SLs" \
		"grep -q '$engine tables configured' $engine/log && routes_of $engine" \
		'Credit loops: not judged.*could deadlock' 'credit-loop'
	with_paths $engine "${options[@]}"
	check 'and is cleared with them' "madlab routes $engine/paths.pcap" \
		'Credit loops: none, the SLs of the paths break every cycle'
done

with_paths minhop
check "minhop's SLs break nothing" 'exits 3 madlab routes minhop/paths.pcap' \
	'credit-loop: .*the SLs of its paths.*, VL0\n'

route dor $torus -R dor
check 'naming an engine of one lane settles it' 'exits 3 routes_of dor --engine dor' '\ncredit-loop: '
check 'an unknown engine is refused' 'exits 2 routes_of dor --engine fastest' 'such as minhop'

echo 'max_op_vls 1' >one-lane.conf
route narrow $torus -R dor -F "$PWD/one-lane.conf"
check 'so do links with one lane' 'exits 3 madlab routes narrow/sweep.pcap' 'on one lane only'

check "opensm's log names the engine" \
	'exits 3 madlab routes dor/opensm-subnet.lst dor/opensm.fdbs dor/log' 'the routing engine keeps'
