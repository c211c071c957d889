# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2034 # the tests use the variables
#
# Programs that run beside a test, as root or as a user, and waiting for them.

. selftests/cli/lib.sh

uid=54321
user=(setpriv --reuid "$uid" --regid "$uid" --clear-groups)
pids=()
trap 'kill "${pids[@]}" 2>/dev/null; rm -rf "$tmp"' EXIT

# The build folder may be closed to other users.
share_programs()
{
	cp "$xsched" "$build/selftests/cli/raw_queues" "$tmp"
	chmod -R a+rX "$tmp"
	xsched=$tmp/xsched
	raw_queues=$tmp/raw_queues
}

# start COMMAND...: sets $pid, and $first and $second to its first two words.
start()
{
	read -r pid first second < <(printf '%s ' $BASHPID; exec "$@")
	pids+=("$pid")
}

# eventually COMMAND...: only a failing test waits until the end, which is
# $patience seconds away.
eventually()
{
	local end=$((SECONDS + ${patience:-120}))

	until "$@" >"$tmp/attempt" 2>&1; do
		((SECONDS < end)) || { cat "$tmp/attempt"; return 1; }
		sleep 0.1
	done
}
