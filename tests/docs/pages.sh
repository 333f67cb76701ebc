#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Runs the commands of README.md and docs/, or of the pages that are named from the tree's root.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

run_page() (
	cd "$(mktemp -d -p .)" && mkdir .runtime || exit
	export MADLAB_RUNTIME_DIR=$PWD/.runtime
	for folder in "$SOURCE_DIR"/{captures,examples}; do
		[[ ! -d $folder ]] || cp -r "$folder" .
	done
	"$SOURCE_DIR/tests/docs/run-page" "$SOURCE_DIR/$1"
)

(($#)) || mapfile -t pages < <(cd "$SOURCE_DIR" && grep -rls --include='*.md' '```console' README.md docs | sort)
for page in "$@" "${pages[@]}"; do
	check "$page" "run_page '$page'"
done
