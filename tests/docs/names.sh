#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The functions, types and paths that the pages for contributors name must exist.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

layers=(base codec survey dissect sim tools)

# A definition starts in the first column, which a call or a comment does not.
is_defined() {
	(cd "$SOURCE_DIR" && grep -rqE --include='*.[ch]' "^([a-zA-Z_].*[ *])?$1" "${layers[@]}")
}

# The code in the recipes is left out, since it names what the reader is to write.
prose() {
	awk '/^ *```(c|sh|yaml)$/ { code = 1 } !code; /^ *```$/ { code = 0 }' "$1"
}

functions() {
	prose "$1" | grep -oP '\b\w+(?=\(\))|`\K\w+(?=\()' | sort -u
}

types() {
	prose "$1" | grep -oP '`\K(struct|enum) \w+(?=`)' | sort -u
}

paths() {
	prose "$1" | grep -oP '`\K(?!build/)[\w.]+/[\w./-]*(?=[` ])' | sort -u
}

names_exist() {
	local name

	{
		for name in $(functions "$1"); do
			is_defined "$name\(" || echo "no function $name"
		done
		types "$1" | while read -r name; do
			is_defined "$name \{" || echo "no $name"
		done
		for name in $(paths "$1"); do
			[[ -e $SOURCE_DIR/$name ]] || echo "no path $name"
		done
	} >missing
	cat missing
	[[ ! -s missing ]]
}

cat >sample.md <<'END'
`ml_get()`, `gone()`, `strlen()`, `struct ml_span`, `struct gone`, `base/`, `base/gone.c`
END
check 'missing names are found' 'exits 1 names_exist sample.md' \
	'^no function gone\nno function strlen\nno struct gone\nno path base/gone.c\n$'

for page in CONTRIBUTING.md docs/architecture.md docs/umad.md; do
	check "$page" "test -s '$SOURCE_DIR/$page' && names_exist '$SOURCE_DIR/$page'"
done
