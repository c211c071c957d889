# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=sh
#
# TAP for shell tests. Source this file, make checks, end with tap_done.

# No test may start or use the server of the user who runs it.
export XSCHED_SERVER=off

tap_count=0
tap_failed=0
echo "TAP version 13"

# tap_check NAME COMMAND...: passes if COMMAND succeeds. COMMAND runs in this
# shell, so it may set variables. Its output is shown only if it fails.
tap_check()
{
	tap_name=$1
	shift
	tap_count=$((tap_count + 1))
	tap_log=$(mktemp)
	if "$@" >"$tap_log" 2>&1; then
		echo "ok $tap_count $tap_name"
	else
		echo "# status $? from: $*" | sed '2,$s/^/# /'
		awk '{ print "# " $0 }' "$tap_log"
		echo "not ok $tap_count $tap_name"
		tap_failed=1
	fi
	rm -f "$tap_log"
}

# tap_skip NAME WHY
tap_skip()
{
	tap_count=$((tap_count + 1))
	echo "ok $tap_count $1 # SKIP $2"
}

# Prints the plan and exits, with 1 if a check failed.
tap_done()
{
	echo "1..$tap_count"
	exit "$tap_failed"
}
