#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The kernel's own netlink client works from the specification alone.

. selftests/module/telemetry/lib.sh

# answers FILTER ARGUMENT...: what the client prints passes the jq filter.
answers()
{
	filter=$1
	shift
	"$busy" "$python" "$ynl/cli.py" --spec "$spec" --no-schema \
		--output-json "$@" | tee "$tmp/answer" &&
		jq -es ".[0] | $filter" "$tmp/answer"
}

tap_check "listens" answers 'map(.msg) | any(.type == "preempted" and
	.reason == "submit" and .state == "waiting" and .seq > 0 and
	.["by-queue"] == .queue + 1)' --subscribe events --sleep 2
tap_check "dumps queues" answers '.[0] | .comm == "busy" and
	.["effective-priority"] == -1 and .hints[0] == -1 and
	(.["wait-histogram"] | add) > 1' --dump queue-get
tap_check "dumps devices" answers '.[0] | .key == "test:0" and
	.policy == "hpf" and .queues == 2 and .["stall-ms"] == 500' \
	--dump device-get
tap_done
