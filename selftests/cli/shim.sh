#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Settings reach the module through the OpenCL shim.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/cli/lib.sh

program=("$build/selftests/cli/opencl_queues" "$xsched" list --json)
hints='[.queues[] | .priority, .share]'

warns_once()
{
	run env LD_PRELOAD="$build/lib/libshimopencl.so" \
		XSCHED_AUTO_XQUEUE_PRIORITY=4294967297 \
		XSCHED_AUTO_XQUEUE_UTILIZATION=$' 75%\r' "${program[@]}"
	complained "'4294967297' for XSCHED_AUTO_XQUEUE_PRIORITY*-256 to 255" &&
		yields '[0,75,0,75]' "$hints" echo "$out"
}

tap_check "xsched run's hints" yields '[-7,25,-7,25]' "$hints" \
	"$xsched" run --priority -7 --share 25 "${program[@]}"
tap_check "a bad value warns once and leaves the default" warns_once
tap_check "XSCHED_AUTO_XQUEUE=off" yields '[]' "$hints" \
	env XSCHED_AUTO_XQUEUE=off "$xsched" run "${program[@]}"

# shellcheck disable=SC2317 # tap_check calls it
explains()
{
	run "${@:2}" "$xsched" run "$build/selftests/cli/opencl_queues" echo ran
	[[ $status = 0 && $out = ran ]] && complained "$1"
}

# shellcheck disable=SC2016 # for the inner shell
tap_check "a private /dev is named, with its fix" \
	explains "module is loaded*BindPaths=/dev/xsched" \
	unshare --mount sh -c 'mount -t tmpfs none /dev && exec "$@"' -
limit=/sys/module/xsched/parameters/user_max_queues
old=$(<$limit)
echo 0 >$limit
tap_check "so is the limit on queues" explains "too many queues*user_max_queues" \
	setpriv --bounding-set -sys_resource
echo "$old" >$limit
tap_done
