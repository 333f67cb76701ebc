#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The man pages and the bash completion, which both derive from --help.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
# shellcheck source=docs/man/completion.bash
. "$SOURCE_DIR/docs/man/completion.bash"

render() {
	groff -man -Tascii -ww -P-cbou -rLL=4000n "$1"
}

has_every_option() {
	local option options text

	text=$(render "$1")
	options=$(madlab "${@:2}" --help | grep -oP '^ +(-., )?\K--[a-z-]+') || return
	for option in $options; do
		[[ $text == *"$option"* ]] || return
	done
	echo "$text"
}

for page in "$BUILD_DIR"/docs/man/madlab-*.1; do
	command=${page##*/madlab-} command=${command%.1}
	check "madlab-$command.1" "has_every_option '$page' $command" \
		"NAME\n +madlab-$command - \w.*SYNOPSIS.*--help.*EXAMPLES?\n.*madlab" 'warning:'
done
check 'madlab.1' "has_every_option '$BUILD_DIR/docs/man/madlab.1'" \
	'COMMANDS\n +dissect\s+Decode.*madlab-explain\(1\)' 'warning:'

completions() {
	COMP_WORDS=(madlab "$@") COMP_CWORD=$#
	_madlab
	echo "<${COMPREPLY[*]}>"
}

check 'completes commands' 'completions ex' '^<explain>'
check 'completes options' 'completions explain --sc' '^<--schema>'
check 'leaves file names to bash' 'completions explain Port && completions explain --schema Port' '^<Port[^\n]*\n<>'
check 'completes attributes in any case' 'completions explain portinfoe' '<PortInfoExtended ' '\.'
check 'completes fields' 'completions explain PortInfo.LM' '^<PortInfo.LMC>'
check 'completes actions' 'completions ctl --in lab tr' '^<traffic>'
check_without_madlab 'completes the program to run' 'completions run -- madla' '^<madlab'
