#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The virtual accelerator with and without xsched.ko.

# shellcheck source=selftests/lib/tap.sh
. selftests/lib/tap.sh

level=/sys/module/vaccel/parameters/level

level_is()
{
	[ "$(cat "$level")" = "$1" ]
}

set_level()
{
	echo "$1" >"$level"
}

refused()
{
	! "$@" 2>/dev/null
}

rmmod xsched
tap_check "17 devices are refused" refused insmod "$VACCEL_KO" devices=17
tap_check "loads without xsched" insmod "$VACCEL_KO"
tap_check "offers level 1 then" level_is 1
tap_check "and cannot offer more" refused set_level 3
insmod "$XSCHED_KO"
tap_check "registers with an xsched that came later" set_level 2
tap_check "which then stays loaded" refused rmmod xsched
tap_check "level 4 is refused" refused set_level 4
tap_check "unregisters" set_level 1
tap_check "unloads" rmmod vaccel
insmod "$VACCEL_KO"
tap_check "offers level 3 by default" level_is 3
tap_check "unloads while registered" rmmod vaccel
tap_done
