#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Files that version 0.1.0 wrote or read give the results that it gave. See README.md.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
PATH=$BUILD_DIR/tests/fuzz:$PATH
released=$SOURCE_DIR/tests/released

for expected in "$released"/expected/*.txt; do
	file=$(basename "$expected" .txt)
	check "$file" '"$released/results" "$file" >got && diff -u "$expected" got'
done
