#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Cutting changes no result, and the validation layer finds no fault with it.
# With the in-process scheduler, on lavapipe.

. selftests/shim/vulkan/lib.sh

cases()
{
	run env XSCHED_POLICY=hpf "$xsched" run "$bin/cut/$1"
	[[ $status = 0 && -z $err && $out != *Validation* ]]
}

# check_seed SEED METHOD
check_seed()
{
	local random=("$bin/cut/random" "$1" 12)

	tap_check "seed_$1.native" run_native "${random[@]}"
	XSCHED_METHOD=$2 tap_check "seed_$1.$2.identical" same_when_cut "${random[@]}"
}

validate
tap_check whole cases whole
tap_check when cases when
check_seed 1 gate
check_seed 2 hold
tap_done
