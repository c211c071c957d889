# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2034 # the tests use the variables
#
# What the tests of the command share where there is a module.

. selftests/cli/lib.sh

# The build folder may be closed to other users.
cp "$xsched" "$build/selftests/cli/raw_queues" "$tmp"
chmod -R a+rX "$tmp"
xsched=$tmp/xsched
uid=54321
user=(setpriv --reuid "$uid" --regid "$uid" --clear-groups)
pids=()
trap 'kill "${pids[@]}" 2>/dev/null; rm -rf "$tmp"' EXIT

# start COMMAND...: sets $pid, and $first and $second to its queues.
start()
{
	read -r pid first second < <(printf '%s ' $BASHPID; exec "$@")
	pids+=("$pid")
}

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
