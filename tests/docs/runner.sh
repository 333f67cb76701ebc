#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The runner of pages must notice a page that is wrong.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

console() {
	printf '%s\n' '<!-- file: saved.txt -->' '```yaml' 'a: 1' '```' '```console' "$@" '```' >page.md
	"$SOURCE_DIR/tests/docs/run-page" page.md
}

check 'a right page passes' "console '$ cat saved.txt' 'a: 1' '...'"
check 'blanks and dots are loose' "console '$ printf \"a\tb [c] d\"' 'a  b [c]' 'a ... d'"
check 'commands share a shell' "console '$ x=5' '$ echo \\' '  =\$x=' '=5='"
check 'a failing command fails' "exits 1 console '$ false'" 'page.md:6: .false. exits with 1'
check 'so does one inside a pipeline' "exits 1 console '$ false | cat'" 'exits with 1'
check 'but not one that head cuts short' "console '$ yes | head -1' y"
check 'missing output fails' "exits 1 console '$ echo abc' 'a.c'" 'does not print: a.c'
check 'output counts only for its command' "exits 1 console '$ echo a' '$ echo b' a" 'page.md:7'
