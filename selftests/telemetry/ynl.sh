#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The kernel's own netlink client works from the specification alone.

. selftests/telemetry/lib.sh

# ask FILE ARGUMENT...
ask()
{
	file=$tmp/$1
	shift
	"$busy" "$python" "$ynl/cli.py" --spec "$spec" --no-schema \
		--output-json "$@" >"$file"
}

# holds FILE FILTER: of the answers in FILE, taken as one array.
holds()
{
	jq -es "$2" "$tmp/$1" || { cat "$tmp/$1"; false; }
}

# shellcheck disable=SC2016 # The variables are jq's.
listens()
{
	ask queues --subscribe events --sleep 2 --dump queue-get &&
		holds queues '.[0] as [$low, $high] | .[1] | map(.msg) |
			any(.type == "preempted" and .reason == "submit" and
			    .state == "waiting" and .queue == $low.id and
			    .["by-queue"] == $high.id and .seq > 0)'
}

dumps_devices()
{
	ask devices --dump device-get &&
		holds devices '.[0][0] | .key == "test:0" and
			.policy == "hpf" and .queues == 2 and
			.["stall-ms"] == 500'
}

tap_check "listens" listens
tap_check "dumps queues" holds queues '.[0][0] | .comm == "busy" and
	.["effective-priority"] == -1 and .hints[0] == -1 and
	(.["wait-histogram"] | add) > 1'
tap_check "dumps devices" dumps_devices
tap_done
