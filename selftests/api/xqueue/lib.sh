# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared
#
# What the tests of the XQueue API share.

# A program may have the shim for all its streams, for named ones, or not.
ways=(all named unshimmed)
stand_ins=(cuda corex hip ascend levelzero vpi cudla)
export ZE_ENABLE_ALT_DRIVERS=$build/tools/testbed/standin/levelzero/libze_standin.so

# cases RUNTIME WAY [CASE]
cases()
{
	local settings=()

	[[ $2 = unshimmed ]] || settings+=(LD_PRELOAD="$build/lib/libshim$1.so")
	[[ $2 != named ]] || settings+=(XSCHED_AUTO_XQUEUE=OFF)
	timeout 200 env "${settings[@]}" "$build/selftests/api/xqueue/$1" "${@:3}"
}
