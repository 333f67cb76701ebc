#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# A full subnet fits in the dissector's tables. Past a limit it says so, and invents nothing.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"
PATH=$PATH:$BUILD_DIR/tests/dissect

check "the counters of a million ports" \
	'bulk-mads counters 1000000 | exits 3 madlab check - 2>&1 >/dev/null' '^madlab: 1000 findings in 2000000 MADs\n$'
check "200,000 open requests" 'bulk-mads requests 200000 | madlab check -' '^madlab: no findings in 400000 MADs\n$'
check "a request from every LID with one transaction ID" \
	'bulk-mads one-id 49150 | madlab stats -T json - | jq -c "[.requests, .retries, .unanswered, .unmatched]"' \
	'^\[49150,49150,0,0\]\n$'
check "the names of 65,536 nodes" \
	'bulk-mads nodes 65536 | madlab dissect -Y "frame.number > 131072" -e frame.source_name -' '^node0\n$'
check "a table of a million ports" \
	'bulk-mads records 1000000 | madlab dissect -Y frame.records -e frame.records -' '^1000000\n$'
check "a table for every LID at once" \
	'bulk-mads transfers 49150 | madlab dissect -Y "frame.records == 4" -e frame.records - | wc -l' '^49150\n$'

forgot='^madlab: there was no room for all open requests: forgot 4, [^\n]*\n'
check "check says that it forgot requests, and does not call them unanswered" \
	'bulk-mads requests 1048580 | madlab check -' "${forgot}madlab: no findings"
check "nor does stats, or their responses unmatched" \
	'bulk-mads requests 1048580 | madlab stats -T json - | jq -c "[.unanswered, .unmatched]"' "$forgot\[0,0\]"
