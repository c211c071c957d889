#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What guest.sh leaves out for time.

. selftests/cli/lib.sh
. selftests/api/xqueue/lib.sh

insmod "$VACCEL_KO"
for runtime in "${stand_ins[@]:1}"; do
	for way in all unshimmed; do
		tap_check "$runtime, $way" prints '' cases "$runtime" $way
	done
done
tap_check "threads" prints '' cases cuda named threads
tap_check "the process's own scheduler" prints '' cases cuda all set_scheduler
tap_check "opencl" prints '' cases opencl named
tap_done
