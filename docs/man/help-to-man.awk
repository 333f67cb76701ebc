# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Turns argp's --help, printed without wrapping, into a man page. Takes -v page, version, see_also.

function escape(text) {
	gsub(/\\/, "\\\\e", text)
	gsub(/-/, "\\-", text)
	gsub(/'/, "\\(aq", text)
	gsub(/`/, "\\(ga", text)
	return text ~ /^\./ ? "\\&" text : text
}

function section(title) {
	end_block()
	if (title != current)
		print ".SH \"" toupper(title) "\""
	current = title
}

function end_block() {
	if (in_block)
		print ".fi\n.RE"
	in_block = 0
}

BEGIN {
	part = "usage"
}

part == "usage" && /^(Usage:|  or: )/ {
	sub(/^ *[A-Za-z]+: +/, "")
	synopsis = synopsis (synopsis ? "\n.br\n" : "") escape($0)
	next
}

part == "usage" {
	summary = $0
	sub(/\.( .*)?$/, "", summary)
	if (summary ~ /^[A-Z][a-z]/)
		summary = tolower(substr(summary, 1, 1)) substr(summary, 2)
	print ".TH " escape(toupper(page)) " 1 \"\" \"madlab " version "\" \"madlab manual\""
	print ".nh\n.ad l\n.SH NAME\n" escape(page) " \\- " escape(summary)
	print ".SH SYNOPSIS\n" synopsis
	section("Description")
	part = "description"
}

/^Mandatory or optional arguments/ {
	next
}

part == "description" && /^( [^ ].*:| +-.*)$/ {
	part = "options"
}

part == "options" && /^ [^ ]/ {
	section(substr($0, 2, length($0) - 2))
	next
}

# The text of an option with a long name is on the next line.
part == "options" && /^          / {
	sub(/^ +/, "")
	print escape($0)
	next
}

part == "options" && /^  / {
	if (current == "Description")
		section("Options")
	sub(/^ +/, "")
	gap = index($0 "  ", "  ")
	print ".TP\n\\fB" escape(substr($0, 1, gap - 1)) "\\fR"
	$0 = substr($0, gap)
	if (sub(/^ +/, ""))
		print escape($0)
	next
}

/^$/ {
	end_block()
	paragraph = 1
	next
}

/^[A-Z][A-Za-z ]*:$/ && NF <= 3 {
	section(substr($0, 1, length($0) - 1))
	part = "notes"
	paragraph = 0
	next
}

part == "options" {
	section("Notes")
	part = "notes"
	paragraph = 0
}

paragraph {
	print ".PP"
	paragraph = 0
}

/^  / {
	if (!in_block)
		print ".RS 2\n.nf"
	in_block = 1
	print escape(substr($0, 3))
	next
}

{
	end_block()
	print escape($0)
}

END {
	section("See also")
	print escape(see_also)
}
