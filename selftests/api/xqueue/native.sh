#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The XQueue API on PoCL, with the in-process scheduler.

. selftests/cli/lib.sh
. selftests/api/xqueue/lib.sh

locally()
{
	XSCHED_POLICY=HPF "$@"
}

comes_late()
{
	run locally cases opencl all set_scheduler_late
	[[ $status = 0 ]] && complained "XHintSetScheduler() comes after*"
}

# With no module and no settings, as XSched's examples are run.
falls_back()
{
	run cases opencl "$1" "$2"
	[[ $status = 0 && $err = $3"scheduling XQueues within the process" ]]
}

for way in "${ways[@]}"; do
	tap_check "$way: streams" prints '' locally cases opencl "$way"
	for name in bad_values handles commands blocking_submit suspend_flags \
		counts_direct_calls both_apis threads; do
		tap_check "$way: $name" prints '' locally cases opencl "$way" $name
	done
	tap_check "$way: set_scheduler" prints '' cases opencl "$way" set_scheduler
done
XSCHED_METHOD=hold tap_check "with holds" prints '' locally cases opencl named
for name in own_hints_stay released_at_priority_never; do
	tap_check $name prints '' locally cases opencl all $name
done
XSCHED_AUTO_XQUEUE_SUSPENDED=on tap_check stays_resumed \
	prints '' locally cases opencl all stays_resumed
tap_check "the scheduler cannot change under a queue" comes_late

if [[ ! -e /dev/xsched ]]; then
	missing="xsched: /dev/xsched: *not loaded*modprobe xsched'); "
	tap_check "no module, no shim" \
		falls_back unshimmed callbacks_wait "$missing"
	tap_check "no module, after the shim has given up" falls_back all \
		priority_per_request "${missing}running unscheduled?xsched: "
fi
tap_done
