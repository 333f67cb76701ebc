#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Forwarding tables.
# shellcheck source=tests/survey/text/lib.sh
. "$SOURCE_DIR/tests/survey/text/lib.sh"

routes_in() { told opensm-subnet.lst "$1" | grep '^route .* [1-6]-[1-6] '; }

run_opensm
check 'dump_fts' 'routes_in fts' '^route MF0\S+ 1-1 0\n.*route MF0\S+ 3-3 1\n.*route right[^\n]* 5-5 1\n'
for file in fts-n fts-a ibroute opensm-lfts.dump opensm.fdbs; do
	check_lacks "$file tells the same" "same routes_in fts $file" warning
done
for file in fts opensm-lfts.dump opensm.fdbs; do
	try_pastes $file
done
clean=fts
pasted 'wrapped at blanks' 'fold -s -w 72 | sed "/^Uni/,/^  Lid/s/ *\$//"'
check_lacks 'a GUID that is broken' 'fold -w 70 fts >broken && same routes_in fts broken' warning
check 'multicast tables are passed over' 'cat fts-M fts fts-M opensm.mcfdbs >mixed && same told fts mixed'
check 'and named when alone' 'exits 125 on fts-M true' 'a multicast forwarding table'

# heading LAST [GUID]
heading() { printf 'Unicast lids [0x0-0x%x] of switch DR path slid 0; dlid 0; 0,1 guid 0x%016x (s%d):\n' "$1" "${2:-1}" "${2:-1}"; }
table() { cat >table && told table | grep -v '^node\|^port'; }

check_told 'a LID that a whole table lacks has no route' \
	'(heading 3; echo 0x0002 007; echo 1 valid lids dumped) | table' \
	'^route s1 1-1 255\nroute s1 2-2 7\nroute s1 3-3 255\n$'
check_told 'in a table that was cut off it is unknown' '(heading 3; echo 0x0002 007; echo 0x0003 00) | table' \
	'^route s1 2-2 7\n$'
check_told 'as in one that has lost rows' '(heading 3; echo 0x0002 007; echo 3 valid lids dumped) | table' \
	'has 1 of its 3 rows[^\n]*\nroute s1 2-2 7\n$'
check_told 'and for the LID that dump_fts does not read' '(heading 64; echo 0 valid lids dumped) | table' \
	'^route s1 1-63 255\n$'
check_told 'and in a block that it could not read' \
	'(echo "SubnGet(LFT) failed on switch Node GUID 0x1 SMA LID 1; MAD status 0x1c AM 0x1"
	heading 70; echo 0x0041 000; echo 1 valid lids dumped) | table' '^route s1 1-63 255\n$'
check_told 'a LinearFDBTop below that of the other switches' \
	'(heading 1; echo 0x0001 001; echo 1 valid lids dumped; heading 5 2; echo 0 valid lids dumped) | table' \
	'^route s1 1-1 1\nroute s1 2-5 255\n'
check_told 'of two tables, the later counts' \
	'(heading 1; echo 0x0001 001; echo 1 valid lids dumped; heading 1; echo 0 valid lids dumped) | table' \
	'^route s1 1-1 255\n$'
check_told 'rows that lost their heading' '(heading 3; echo 0x0002 007; echo 0x0001 003) | table' \
	'table:3: a table starts here without its heading[^\n]*\nroute s1 2-2 7\n$'
check_told "ibdiagnet's file" 'told "$seeds/tables/ibdiagnet"' \
	'route \S+ 1-1 255\nroute \S+ 2-2 3\nroute \S+ 3-3 12\n$'
check_told 'more than can be held' \
	'{ heading 2; cut_short yes "0x0001 004 : (Channel Adapter portguid 0x0002c90300bb0011: alpha mlx5_0)" |
	cut_short sed "s/.*/& & & & & & & & & & & & & & & &/" | head -c 270M; echo; heading 2 2; echo 0x0002 009; } | told - | grep ^route' \
	'route s1 1-1 4\nroute s2 2-2 9\n$'
check_told 'too many tables' \
	'seq -f "dump_ucast_routes: Switch 0x%016.0f" 20000 >many && exits 1 told many' 'limited to the tables of 16384 switches'
