#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The telemetry commands' help, mistakes, and answer to a missing module.

. selftests/cli/monitor/lib.sh

manual=$(sed 's/\\-/-/g' Documentation/man/xsched.8)

# It has examples, and its section of the manual has each option.
documented()
{
	local name section=${manual#*.SS xsched "$1"}

	run "$xsched" "$1" --help
	[[ $section != "$manual" && $out = *"Examples:"*"  xsched $1"* ]] &&
		fits_terminal || return
	while read -r name; do
		[[ $name = --help || ${section%%.S[SH] *} = *"$name"* ]] ||
			return
	done < <(grep -o -- '--[a-z][a-z-]*' <<<"${out%Examples:*}")
}

for command in top monitor trace metrics bpf doctor; do
	tap_check "$command is documented" documented $command
done

tap_check "an unknown event" fails 2 "'nap' for --event*preempted" \
	"$xsched" monitor --event ready,nap
tap_check "a time with no unit" fails 2 "'10' for --duration*unit" \
	"$xsched" monitor --duration 10
tap_check "an interval of nothing" fails 2 "'0s' for --interval" \
	"$xsched" top --interval 0s
tap_check "a count of nothing" fails 2 "'0' for --count" "$xsched" top --count 0
tap_check "no file to trace to" fails 2 "with -o" "$xsched" trace
tap_check "-o without its file" fails 2 "-o needs a value" "$xsched" metrics -o
tap_check "a PID that is no number" fails 2 "'me' for PID" "$xsched" doctor me

if [[ -e /sys/module/xsched ]]; then
	tap_skip "without the module" "it is loaded"
	tap_done
fi
for command in list top monitor metrics "metrics -o $tmp/f" "trace -o $tmp/f"; do
	# shellcheck disable=SC2086 # a command and its options
	tap_check "${command% /*} needs the module" \
		fails 1 "not loaded*modprobe" "$xsched" $command
done
tap_check "and no file is left" test ! -e "$tmp/f"
run "$xsched" doctor >/dev/null
tap_check "the doctor says so" has '^problem +module .*not loaded' \
	'fix: .*modprobe'
tap_check "and fails" test "$status" = 1
tap_done
