#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# madlab fuzz on programs built with its --cflags: magic values, resuming and regression.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

if is_sanitizer_build; then
	skip 'the guided search' 'thousands of runs take too long with a sanitized madlab'
	exit
fi
runs=1500

# build COMPILER makes COMPILER/client, whose faults are in a shared library.
build() {
	local flags

	read -ra flags <<<"-I$SOURCE_DIR -D_GNU_SOURCE $(madlab fuzz --cflags)"
	mkdir "$1"
	"$1" "${flags[@]}" -shared -fPIC -o "$1/libmagic.so" "$SOURCE_DIR/tests/fuzz/magic_parser.c" -libmad &&
		"$1" "${flags[@]}" -o "$1/client" "$SOURCE_DIR/tests/fuzz/magic_client.c" "$PWD/$1/libmagic.so" -libmad
}

faults_in() {
	grep -ohP "^said: 'magic fault: \K\w+" "$1"/*.case | sort | xargs
}

for compiler in gcc clang; do
	if ! command -v $compiler >/dev/null; then
		skip "$compiler guides the search" "no $compiler"
		continue
	fi
	check "$compiler takes the flags" "build $compiler && nm -D $compiler/libmagic.so" __wrap_strcmp
	check 'the program runs outside the fuzzer' \
		"madlab run --capture plain.pcap -- $compiler/client && exits 1 $compiler/client && madlab dissect plain.pcap" GetResp
	check "$compiler guides the search" \
		"exits 3 madlab fuzz -o $compiler/found -j1 --runs $runs -- $compiler/client" \
		'SIGABRT in magic_parser.c:fail.* \d+ edges, .* 6 crashes'
	check 'to each fault, once' "faults_in $compiler/found" '^character nested pair prefix range string\n'
	check 'a second cause of one crash is a variant' \
		"grep -l \"fault: prefix\" $compiler/found/{,variants/}*.case | xargs grep -ohP 'NodeInfo\.\K\w+' | sort | xargs" \
		'^PartitionCap SystemImageGUID\n'
	check 'and the only one, which replays' "exits 3 madlab fuzz --replay $compiler/found/variants -- $compiler/client" \
		'1 case: 0 passed, 1 failed'
done

cp -r gcc/found merged
check 'a second campaign goes on from the first' \
	'exits 3 madlab fuzz -o merged -j1 --runs 100 -- gcc/client' \
	'Going on from \d{4} runs.*known: merged/crash-.*Walked \d{3,} .*\(6 known before\)'
check 'and saves nothing twice' 'diff -r -x state gcc/found merged'
check 'folders merge by copying' \
	'exits 3 madlab fuzz -o other --seed 9 -j1 --runs 300 -- gcc/client && cp -r other/. merged &&
	exits 3 madlab fuzz -o merged --runs 1 -- gcc/client && faults_in merged' \
	'Going on from (19|2\d)\d\d runs.*\ncharacter nested pair prefix range string\n'

check 'a folder replays' 'exits 3 madlab fuzz --replay merged -- gcc/client' \
	'failed +merged/crash-\w+.case: SIGABRT in magic_parser.c:fail\n.*7 cases: 0 passed, 7 failed'
check 'cases survive a new request in the program' 'exits 3 madlab fuzz --replay merged -- gcc/client more' \
	'7 failed'
check 'a program without the fault passes, and one that does not ask fails' \
	'exits 1 madlab fuzz --replay merged -T json -- smpquery -D nodedesc 0 >results && cut -d, -f2 results | sort | uniq -c' \
	'^ +\d "result":"passed"\n +\d "result":"unreached"\n$'
cp "$(grep -l string merged/*.case)" 'merged/a<&".case'
echo 'changes: [nonsense]' >merged/bad.case
check 'JUnit' 'exits 3 madlab fuzz --replay merged -T junit -- gcc/client' \
	'tests="9" failures="8" errors="1".*a&#60;&#38;&#34;.case.*<error type="error" message="[^"]*bad.case:1'
check 'the help has no option that is refused' 'madlab fuzz --help' '--cflags' '--sm'
