#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# madlab fuzz forks a program for each run, which must go as if it had been started anew.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

if is_sanitizer_build; then
	skip 'forked runs' "a sanitized madlab's runtime changes how a program starts and dies"
	exit
fi
gcc -g -D_GNU_SOURCE -shared -fPIC -o libearly.so "$SOURCE_DIR/tests/fuzz/early_client.c" -libmad &&
	gcc -o client "$PWD/libearly.so"

finds_the_fault() {
	rm -rf found starts
	exits 3 madlab fuzz -o found -j1 --runs 40 -- "$@" &&
		exits 3 madlab fuzz --replay found -- "$@"
}

found='SIGBUS in early_client.c:main\n +reply 1, NodeInfo.NodeType = 255\n.* 1 crash, .*0 passed'
for way in thread file child alarm removal constructor-thread constructor-port; do
	check "a program keeps its $way" "finds_the_fault ./client $way" "$found" SIGABRT
done
check 'behind a script too' 'finds_the_fault sh -c "./client constructor-thread; true"' "$found" SIGABRT
check 'behind env' 'finds_the_fault env A=1 ./client' "$found" SIGABRT
check 'what comes before the port is done once for many runs' \
	'rm starts && exits 3 madlab fuzz -o many -j1 --runs 400 -- ./client && (($(wc -l <starts) < 200))'
gcc -g -fsanitize=leak -o leak-client "$PWD/libearly.so"
check "with LeakSanitizer's own handler of signals" 'finds_the_fault ./leak-client' 'BUS in early_client.c:main.* 1 crash'

background madlab fuzz -o killed -- sh -c './client sleep; true'
campaign=$!
check "a killed campaign leaves no script's child" \
	'eventually "[[ -s sleepers ]]" && kill -9 $campaign &&
	eventually "! grep -qs \"^State:.[^Z]\" /proc/$(head -1 sleepers)/status"'
