#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Bash completion, as installed, against the command's real options.

. selftests/cli/monitor/lib.sh

# Sets $out to what is offered at the end of the line "xsched $1".
complete_line()
{
	COMP_LINE="$xsched $1"
	COMP_POINT=${#COMP_LINE}
	COMPREPLY=()
	_xsched
	out=$(printf '%s\n' "${COMPREPLY[@]}" | LC_ALL=C sort -u | paste -sd " ")
	echo "offered: $out"
}

# offers LINE PATTERN
offers()
{
	complete_line "$1"
	# shellcheck disable=SC2053 # a pattern
	[[ $out = $2 ]]
}

# All that --help lists is offered, and the parser knows each.
options_of()
{
	local option

	offers "$1 --" "$("$xsched" "$1" --help |
		sed '1,/^Options:/d; /^Examples:/,$d' |
		grep -oE -- '^  (-., )?--[a-z-]+' | grep -o -- '--.*' |
		LC_ALL=C sort -u | paste -sd " ")" || return
	for option in $out; do
		# The unknown one at the end keeps the command from running.
		run "$xsched" "$1" "$option" --no-such --no-such
		[[ $err != *"unknown option '$option'"* ]] || return
	done
}

MAKEFLAGS='' make -s O="${O:-build}" DESTDIR="$tmp" PREFIX=/usr install-tool
tap_check "make install installs it" \
	source "$tmp/usr/share/bash-completion/completions/xsched"
tap_check "for xsched" complete -p xsched

tap_check "commands" offers '' '--help --version *doctor*metrics*run set top*'
for command in ${out#*--version}; do
	tap_check "the options of $command" options_of "$command"
done
tap_check "part of a command" offers t 'top trace'
tap_check "an event" offers 'monitor --json --event d' 'destroyed drained'
tap_check "after an equals sign" offers 'monitor --event=pre' preempted
tap_check "a runtime" offers 'run --shim ope' opencl
tap_check "a switch" offers 'set --suspended ' 'off on'
tap_check "a PID" offers "doctor $$" "$$*"
tap_check "a file, after a short option" offers "trace -o $tmp/u" "$tmp/usr"
tap_check "an action" offers 'bpf --device 0 l' 'list load'
tap_check "and its file" offers "bpf load $tmp/u" "$tmp/usr"
tap_check "nothing for a number" offers 'top --count ' ''
tap_check "a program" offers 'run --priority -1 -- printen' printenv
tap_check "whose own options are not ours" offers 'run printenv --pri' ''
tap_done
