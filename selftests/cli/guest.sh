# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# What the tests of the command share where there is a module.

. selftests/cli/processes.sh

share_programs

# field TEXT PID FILTER: FILTER makes TEXT of the queues of PID.
field()
{
	yields "$1" "[.queues[] | select(.pid == $2) | $3]" \
		"$xsched" list --json
}

# states TEXT: those of the queues with work, oldest first.
states()
{
	run "$xsched" list
	[[ $(grep -oE 'granted|waiting|stalled' <<<"$out" | xargs) = "$1" ]]
}

# The module's watchdog would let every queue of raw_queues run.
no_stalls()
{
	tee /sys/class/xsched/xpu*/stall_ms <<<600000 >/dev/null
}
