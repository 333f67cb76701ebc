#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Links in README.md and docs/ must lead to a file, and to a heading if they name one.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

prose() {
	awk '/^ *```/ { fenced = !fenced; next } !fenced' "$1"
}

anchors() {
	prose "$1" | sed -n 's/^##* //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

links_resolve() {
	local link file broken=0
	local -A anchors_of

	while read -r link; do
		file=$(dirname "$1")/${link%%#*}
		[[ $link == '#'* ]] && file=$1
		if [[ -f $file && $link == *'#'* ]]; then
			: "${anchors_of[$file]:=$'\n'$(anchors "$file")$'\n'}"
			[[ ${anchors_of[$file]} == *$'\n'"${link#*#}"$'\n'* ]] && continue
		elif [[ -e $file ]]; then
			continue
		fi
		echo "broken link: $link"
		broken=1
	done < <(prose "$1" | sed 's/`[^`]*`//g' | grep -oP '\]\(\K[^) ]+' | grep -v '^[a-z]*:' | sort -u)
	return $broken
}

printf '%s\n' '# A b' '[1](#a-b) [2](#c) [3](gone.md) [4](sample.md)' >sample.md
check 'broken links are found' 'exits 1 links_resolve sample.md' '#c\n.*gone.md' 'a-b|sample'

for page in "$SOURCE_DIR"/*.md "$SOURCE_DIR"/*/*.md; do
	[[ -f $page && $page != "$BUILD_DIR"/* ]] &&
		check "${page#"$SOURCE_DIR"/}" "links_resolve '$page'"
done
