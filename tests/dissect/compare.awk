# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Reads "TSHARK MADLAB FORM same|differs IS-BYTES" lines, then tshark's table and madlab's, each with a
# heading and the frame number first. Prints the pairs that are not as their lines say.

function from_hex(text,    i, n) {
	for (i = 1; i <= length(text); i++)
		n = 16 * n + index("0123456789abcdef", substr(text, i, 1)) - 1
	return n
}

function from_gid(text,    groups, count, i, digits) {
	count = split(text, groups, ":")
	for (i = 1; i <= count; i++) {
		if (groups[i] == "" && i > 1 && i < count)
			digits = digits sprintf("%0" 4 * (9 - count) "d", 0)
		else
			digits = digits substr("0000" groups[i], length(groups[i]) + 1)
	}
	return digits
}

# Numbers that a double holds become decimal, and longer ones hex without leading zeros.
function plain(text, is_bytes) {
	sub(/^::ffff:/, "", text)
	if (text ~ /^[0-9a-f:]*:[0-9a-f:]*$/)
		text = "0x" from_gid(text)
	if (!sub(/^0x/, "", text) && !is_bytes)
		return text
	sub(/^0+/, "", text)
	return length(text) > 13 ? text : sprintf("%.0f", from_hex(text))
}

# Turns madlab's cell into the list that tshark would print. Returns its length.
function reshape(cell, form, list,    all, count, kept, i) {
	count = split(cell, all, ",")
	for (i = 1; i <= count; i++) {
		if (form == "top")
			list[++kept] = int(plain(all[i]) / 32768)
		else if (form == "base")
			list[++kept] = plain(all[i]) % 32768
		else if (form != (i % 2 ? "odd" : "even"))
			list[++kept] = all[i]
	}
	return kept
}

# tshark decodes only a table's first record and some arrays in part, so it may stop early.
function agree(theirs, ours, form, is_bytes,    a, b, count, i) {
	count = split(theirs, a, ",")
	if (reshape(ours, form, b) < count && form == "")
		return 0
	for (i = 1; i <= count; i++) {
		if (plain(a[i], is_bytes) "" != plain(b[i], is_bytes && b[i] !~ /[.:]/) "")
			return 0
	}
	return 1
}

BEGIN { FS = "\t" }
FNR == 1 { file++ }
file == 1 { theirs[++pairs] = $1; ours[pairs] = $2; form[pairs] = $3; verdict[pairs] = $4; bytes[pairs] = $5; next }
FNR == 1 { for (i = 1; i <= NF; i++) column[file, $i] = i; next }
file == 2 { row[$1] = $0; next }

{
	split(row[$1], cells, "\t")
	for (i = 1; i <= pairs; i++) {
		a = cells[column[2, theirs[i]]]
		b = $column[3, ours[i]]
		# The two escape text in different ways.
		if (a == "" || b == "" || b ~ /[^ -~]|\\/)
			continue
		compared[i]++
		if (!agree(a, b, form[i], bytes[i]) && !(i in example))
			example[i] = "frame " $1 ": " substr(a, 1, 70) " against " substr(b, 1, 70)
	}
}

END {
	for (i = 1; i <= pairs; i++) {
		total += compared[i]
		if (verdict[i] == "same" && i in example)
			problem = example[i]
		else if (complete && !compared[i])
			problem = "never compared"
		else if (complete && verdict[i] == "differs" && !(i in example))
			problem = "no longer differs"
		else
			continue
		print theirs[i], ours[i] ":", problem
		failed = 1
	}
	print total + 0, "values compared"
	exit failed || !total
}
