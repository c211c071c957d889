# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2034 # the variables are for the tests
#
# What the tests of the telemetry commands share.

. selftests/cli/processes.sh

unset SUDO_UID DOAS_USER PKEXEC_UID XSCHED_STRICT
scene=$build/selftests/cli/monitor/scene
patient=$build/selftests/cli/monitor/patient
odd_name=$'a"\n\e[2J\\\xff'
odd_plain='a"\x0a\x1b[2J\x5c\xff'

# listen NAME ARGUMENT...: xsched ARGUMENT... >$tmp/NAME, once it is listening.
declare -A listeners
listen()
{
	"$xsched" "${@:2}" >"$tmp/$1" 2>"$tmp/$1.err" &
	listeners[$1]=$!
	pids+=($!)
	eventually grep -qs listening "$tmp/$1.err"
}

has_ended()
{
	[[ ! -e /proc/$1 ]]
}

# ends NAME [SIGNAL]: the listener ends, and this has its status.
ends()
{
	[[ -z $2 ]] || kill "-$2" "${listeners[$1]}"
	eventually has_ended "${listeners[$1]}" || return 99
	cat "$tmp/$1.err"
	wait "${listeners[$1]}"
}

# holds NAME FILTER: FILTER is true of the array of the JSON values in NAME.
holds()
{
	jq -se "$2" "$tmp/$1" || { tail -n 40 "$tmp/$1"; false; }
}

# has PATTERN...: each matches a line of $out, which is plain text.
has()
{
	local pattern line

	[[ ${out//$'\n'} != *[![:print:]]* ]] || return
	for pattern; do
		while IFS= read -r line; do
			[[ $line =~ $pattern ]] && continue 2
		done <<<"$out"
		printf 'no line matches %s in:\n%s\n' "$pattern" "$out"
		return 1
	done
}

# diagnoses WORD PID [PREFIX...]: that is what the doctor says, with advice.
diagnoses()
{
	run "${@:3}" "$xsched" doctor "$2" --json
	# Without -s, jq 1.6 succeeds on no input at all.
	[[ $status = 1 ]] && jq -se --arg word "$1" '.[0] | .process == $word and
		all(.findings[] | select(.verdict == "problem"); .fix)' <<<"$out"
}

# names PID WORD PATTERN COMMAND...: its JSON has that process as unscheduled,
# with a cause that matches PATTERN, and a fix.
names()
{
	run "${@:4}"
	jq -se --argjson pid "$1" --arg word "$2" --arg why "$3" \
		'any(.[0].unscheduled[]; .pid == $pid and .cause == $word and
		(.message | test($why)) and .fix != "")' <<<"$out"
}

# omits PID COMMAND...
omits()
{
	run "${@:2}"
	jq -se --argjson pid "$1" '.[0].unscheduled | all(.pid != $pid)' <<<"$out"
}
