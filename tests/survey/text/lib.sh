# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash
# What the tests of the text formats share.

# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"
# shellcheck disable=SC2034
seeds=$SOURCE_DIR/tests/fuzz/seeds
site=$SOURCE_DIR/tests/survey/text/site.yaml

# told FILE... prints what the files tell together.
told() { "$BUILD_DIR/tests/survey/text/print-survey" "$@" | sort; }

# check_told is check for what rests on `told` and on fixed files alone.
check_told() { check_without_madlab "$@"; }

on_site() { on "$site" "$@"; }

# cables FABRIC prints both ends of each cable, with their LIDs, GUIDs, descriptions and rate.
cables() { port_list "$1" | grep -a ' - .. '; }

# pasted NAME COMMAND expects the same, and no warning, from what COMMAND makes of $clean.
pasted() {
	check_lacks "$clean: $1" "($2) <$clean >pasted && ! cmp -s $clean pasted && same told $clean pasted" \
		warning
}

try_pastes() {
	clean=$1
	pasted 'prompts' 'echo "[me@box ~]\$ cat it"; cat; echo "[1]+ Done"; echo "[me@box ~]\$ "'
	pasted 'error lines' 'sed "0~7i ibwarn: [42] _do_madrpc: recv failed: Connection timed out"'
	pasted CRLF 'sed "s/\$/\r/"'
	pasted CR 'tr "\n" "\r"'
	pasted UTF-16 'iconv -f UTF-8 -t UTF-16'
	pasted 'an indent' 'sed "s/^/    /"'
	pasted 'quotes from a mail' 'sed "s/^/> > /"'
	pasted 'terminal codes' 'sed "s/^/\x1b[0m/"'
	pasted 'no last newline' 'head -c -1'
	pasted gzip gzip
	pasted 'from pdsh' 'sed "s/^/login-1: /"'
	pasted 'from pdsh, in a mail' 'sed "s/^/> login-1: /"'
	check "$clean: pdsh on two hosts" \
		"sed 'h; s/^/a: /; p; g; y/123/321/; s/^/b: /' $clean >two && same told $clean two" \
		'^[^\n]*hosts other than a are left out\n$'
}

try_wrapping() {
	clean=$1
	pasted 'wrapped at blanks' 'fold -s -w 72'
	pasted 'wrapped by a terminal' 'fold -w 80'
	pasted 'wrapped, trimmed and quoted' 'fold -s -w 60 | sed "s/ *\$//; s/^/> /"'
}

# Leaves opensm's dump files in the current folder, and what dump_fts then prints in the file fts.
run_opensm() {
	OSM_TMP_DIR=. OSM_CACHE_DIR=. on_site sh -c \
		'opensm -o -Q -D 0x43 -f opensm.log --dump_files_dir . >/dev/null && dump_fts >fts &&
		dump_fts -n >fts-n && dump_fts -a >fts-a && dump_fts -M >fts-M &&
		ibroute 1 >ibroute && ibroute 2 >>ibroute'
}
