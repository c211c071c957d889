# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# Bash completion for xsched(8). Commands, options and the kinds of their
# values are read from --help, so they are always those of the command itself.

# _xsched_values XSCHED KIND: the words for a value that --help calls KIND.
_xsched_values()
{
	local class=/sys/class/xsched pids=(/proc/[0-9]*)

	case $2 in
	PID) echo "${pids[@]#/proc/}" ;;
	ID) "$1" list | awk 'NR > 1 { print $1 }' ;;
	KEY) cat "$class"/xpu*/key ;;
	POLICY) cat "$class/policies" ;;
	ACTION) "$1" bpf 2>&1 | _xsched_choices ;;
	LOADED) grep -o 'bpf:[^ ]*' "$class/policies" | cut -d : -f 2 ;;
	on) echo on off ;;
	# A bad value is answered with the good ones.
	EVENT) "$1" monitor --event '' 2>&1 | _xsched_choices ;;
	RUNTIME) "$1" run --shim '' true 2>&1 | _xsched_choices ;;
	esac 2>/dev/null
}

_xsched_choices()
{
	sed -n 's/.*expected one of \([^;]*\).*/\1/p' | tr -d ,
}

# _xsched_offer WORD COMPGEN_ARGUMENT...
_xsched_offer()
{
	local done=

	# Readline replaces only what follows a colon, as in pci:0000:3b.
	[[ $1 != *:* || $COMP_WORDBREAKS != *:* ]] || done=${1%"${1##*:}"}
	mapfile -t COMPREPLY < <(compgen "${@:2}" -- "$1")
	COMPREPLY=("${COMPREPLY[@]#"$done"}")
}

_xsched_files()
{
	compopt -o filenames 2>/dev/null
	_xsched_offer "$@"
}

_xsched()
{
	local line=${COMP_LINE:0:COMP_POINT} words word help kind='' i operand=0
	local action=ACTION
	local -A kinds=()

	read -ra words <<<"$line"
	[[ $line != *[[:space:]] ]] || words+=('')
	word=${words[-1]}
	set -- "${words[0]/#\~\//$HOME/}"

	if [[ ${#words[@]} = 2 ]]; then
		_xsched_offer "$word" -W "--help --version $("$1" --help |
			sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
		return
	fi

	help=$("$1" "${words[1]}" --help 2>/dev/null) || return
	while read -r i kind; do
		kinds[$i]=$kind
	done < <(sed -En 's/^  (-[a-z]), (--.*)/  \1 \2/
		s/^  (-[a-z]) (--[a-z-]+) ([A-Z]*).*/\1 \3\n\2 \3/p
		s/^  (--[a-z-]+) ([A-Za-z]*).*/\1 \2/p' <<<"$help")

	kind=
	for ((i = 2; i < ${#words[@]} - 1 && !operand; i++)); do
		if [[ $kind ]]; then
			kind=
		elif [[ ${words[i]} = -- ]]; then
			operand=$((i + 1))
		elif [[ ${words[i]} = -* ]]; then
			kind=${kinds[${words[i]}]-}
		elif [[ ${words[1]} = run ]]; then
			operand=$i
		elif [[ $action = ACTION ]]; then
			action=${words[i]}
		fi
	done
	if [[ $operand = 0 && $word = --*=* ]]; then
		kind=${kinds[${word%%=*}]-}
		word=${word#*=}
	elif [[ $operand = 0 && -z $kind && $word != -* ]]; then
		case ${words[1]} in
		run) kind=PROGRAM ;;
		doctor | focus) kind=PID ;;
		policy) kind=POLICY ;;
		group) kind=CGROUP ;;
		esac
		case ${words[1]},$action in
		bpf,ACTION) kind=ACTION ;;
		bpf,load) kind=FILE ;;
		bpf,unload) kind=LOADED ;;
		esac
	elif [[ $operand != 0 ]]; then
		kind=FILE
		((operand != ${#words[@]} - 1)) || kind=PROGRAM
	fi

	case $kind in
	'') _xsched_offer "$word" -W "$(printf '%s\n' "${!kinds[@]}" |
		grep -e ^--)" ;;
	PROGRAM) _xsched_files "$word" -c ;;
	FILE) _xsched_files "$word" -f ;;
	CGROUP) _xsched_files "${word:-/sys/fs/cgroup/}" -d ;;
	*) _xsched_offer "$word" -W "$(_xsched_values "$1" "$kind")" ;;
	esac
}

complete -F _xsched xsched
