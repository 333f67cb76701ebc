# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash
# Bash completion for madlab. Commands, options and names come from madlab itself.

_madlab_help() {
	ARGP_HELP_FMT=rmargin=4000 "${COMP_WORDS[0]}" "$@" --help 2>/dev/null
}

_madlab_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$word")
}

# Fields are offered only after a dot, or they would bury the attributes.
_madlab_offer_names() {
	local filter=(grep -vF .)

	[[ $word == *.* ]] && filter=(cat)
	mapfile -t COMPREPLY < <("${COMP_WORDS[0]}" explain --list | "${filter[@]}" |
		awk -v start="$word" 'start == "" || index(tolower($0), tolower(start)) == 1')
}

# The name that --help gives to the argument of option $2, if it takes one.
_madlab_argument_of() {
	_madlab_help "$1" | awk -F '  +' -v option="$2" '$2 ~ /^-/ {
		count = split($2, words, /, |[= ]/)
		for (i = 1; i < count; i++)
			if (words[i] == option && words[count] !~ /^-/)
				print words[count]
	}'
}

_madlab_offer_argument() {
	case $1 in
	*'|'*) _madlab_offer "${1//|/ }" ;;
	FIELD* | FILTER) _madlab_offer_names ;;
	esac
}

_madlab_offer_operand() {
	case $1 in
	explain | query) _madlab_offer_names ;;
	down) _madlab_offer_fabrics ;;
	ctl) _madlab_offer_action "$1" ;;
	esac
}

# The actions that the usage lines name, until one has been typed.
_madlab_offer_action() {
	local action actions

	actions=$(_madlab_help "$1" | grep -oP '\[OPTION\.\.\.] \K[a-z]+')
	for action in $actions; do
		[[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" $action "* ]] && return
	done
	_madlab_offer "$actions"
}

_madlab_offer_fabrics() {
	_madlab_offer "$("${COMP_WORDS[0]}" ls 2>/dev/null | awk '$1 != "NAME" { print $1 }')"
}

# With nothing to offer, "-o default" falls back to file names.
_madlab() {
	local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
	local command=${COMP_WORDS[1]} argument='' i

	COMPREPLY=()
	for ((i = 2; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == -- ]] || continue
		if declare -F _command_offset >/dev/null; then
			_command_offset $((i + 1))
		elif ((i + 1 == COMP_CWORD)); then
			mapfile -t COMPREPLY < <(compgen -c -- "$word")
		fi
		return
	done

	if ((COMP_CWORD == 1)); then
		_madlab_offer "--help --version $(_madlab_help |
			awk '/^ Options:/ { exit } /^  [a-z]/ { print $1 }')"
		return
	fi
	[[ $previous == -* ]] && argument=$(_madlab_argument_of "$command" "$previous")
	if [[ $previous == --in ]]; then
		_madlab_offer_fabrics
	elif [[ $argument ]]; then
		_madlab_offer_argument "$argument"
	elif [[ $word == -* ]]; then
		_madlab_offer "$(_madlab_help "$command" | grep -oP '^ +(-., )?\K--[a-z0-9-]+')"
	else
		_madlab_offer_operand "$command"
	fi
}

complete -o default -F _madlab madlab
