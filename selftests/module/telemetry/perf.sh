#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# perf records the tracepoints, and can print their names for numbers.

. selftests/module/telemetry/lib.sh

records()
{
	perf record --no-buildid --no-bpf-event -o "$tmp/data" -e 'xsched:*' \
		"$busy" true &&
		perf script -i "$tmp/data" -F event,trace | tee "$tmp/text" &&
		grep 'preempted: .* state=waiting reason=submit by_queue=[1-9]' \
			"$tmp/text"
}

tap_check "records and prints a preemption" records
tap_done
