#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# madlab fuzz on a program that the sanitizers report on in every run, and the kinds of findings.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

if is_sanitizer_build; then
	skip 'the baseline and the kinds of findings' 'a sanitized madlab turns the scan for leaks off'
	exit
fi
gcc -g -fsanitize=address,undefined -o client "$SOURCE_DIR/tests/fuzz/untidy_client.c" -libmad

replay_type() {
	printf 'changes:\n  - reply 1, NodeInfo.NodeType = %s\n' "$1" >type.case
	madlab fuzz --replay type.case "${@:2}" -- ./client
}

check 'a campaign goes on past its baseline' \
	'exits 3 madlab fuzz -o found -j1 --runs 20 -- ./client 2>messages' \
	'found/undefined-\w+.case: undefined-behavior in untidy_client.c:main' 'always_overflow'
check 'which is shown once, with its places' 'cat messages' \
	'^[^\n]*baseline[^\n]*in untidy_client.c:always_overflow[^\n]*\n[^\n]*memory-leak in untidy_client.c:leak\n$'
check 'the baseline fails no replay' 'replay_type 2' 'not reproduced'
check 'another leak does, and is no crash' 'exits 3 replay_type 4 -T json' \
	'"kind":"leak","failure":"memory-leak","place":"untidy_client.c:leak"'
check 'a loop spins' 'exits 3 replay_type 5 --timeout 2' \
	'hang \(spinning\) in untidy_client.c:spin\n.*#1 main untidy_client.c:\d+'
check 'a sleeper waits' 'exits 3 replay_type 6 --timeout 2' 'hang \(waiting\) in untidy_client.c:doze'
check 'two hangs from one field are two findings' \
	'exits 3 madlab fuzz -o hangs -j1 --runs 120 --timeout 0.5 -- ./client more' \
	'(?=.*spinning\) in untidy_client.c:spin)(?=.*waiting\) in untidy_client.c:doze)'

echo signed-integer-overflow:always_overflow >undefined.supp
echo leak:leak >leak.supp
check "the user's suppressions hold" \
	'UBSAN_OPTIONS=suppressions=undefined.supp LSAN_OPTIONS=suppressions=leak.supp madlab fuzz -o quiet -j1 --runs 1 -- ./client' \
	'0 crashes' 'baseline'
