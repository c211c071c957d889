#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Documentation/ABI describes every sysfs file and parameter, and no other.

. selftests/module/telemetry/lib.sh

complete_and_current()
{
	echo test:0 >/sys/class/xsched/create || return
	find /sys/class/xsched/ /sys/class/xsched/xpu0/ \
		/sys/module/xsched/parameters/ -maxdepth 1 -type f \
		! -name uevent | sed 's/xpu0/xpu<N>/' | sort >"$tmp/real"
	sed -n 's,^What:\s*/sys/,/sys/,p' Documentation/ABI/*/* | sort |
		diff - "$tmp/real" && grep /key "$tmp/real"
}

tap_check "the documented files are those that exist" complete_and_current
tap_done
