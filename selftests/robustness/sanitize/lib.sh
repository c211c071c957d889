# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# Runs the library's tests again under a sanitizer: on PoCL, lavapipe and mocks
# with the in-process scheduler, and on the stand-ins with the module.

. selftests/cli/lib.sh

# clean COMMAND...: it succeeds, and none of its processes made a report.
clean()
{
	local status=0

	rm -f "$tmp"/report.*
	"$@" || status=$?
	! cat "$tmp"/report.* 2>/dev/null && [[ $status = 0 ]]
}

local_case()
{
	env LD_PRELOAD="$O/lib/libshimopencl.so" "${@:2}" \
		"$O/selftests/api/local/cases" "$1"
}

use_sanitizer()
{
	local options=log_path=$tmp/report

	export O=$build/sanitize-$1
	# A preloaded shim comes first.
	export ASAN_OPTIONS=$options:verify_asan_link_order=0
	# PoCL's compiler leaks, and the Vulkan rig keeps its pipeline.
	printf 'leak:%s\n' libpocl libLLVM libclang libvulkan_lvp \
		>"$tmp/leaks"
	export LSAN_OPTIONS=suppressions=$tmp/leaks:print_suppressions=0
	export UBSAN_OPTIONS=$options:print_stacktrace=1
	# The runtimes' own atomic operations are invisible to it.
	export TSAN_OPTIONS=$options:ignore_noninstrumented_modules=1:die_after_fork=0
	# A test polls the result of a stream that is gone.
	echo race:job_apply >"$tmp/races"
	TSAN_OPTIONS+=:suppressions=$tmp/races
}

# sanitize NAME CFLAGS
sanitize()
{
	use_sanitizer "$1"
	tap_check "it builds" env MAKEFLAGS='' \
		make -s -j"$(nproc)" O="$O" CFLAGS="-O1 -g $2" sanitized
	tap_check "a mock GPU" clean "$O/selftests/shim/vulkan/gpu"
	tap_check "the OpenCL suite" clean "$O/selftests/shim/runtimes/opencl" --local
	tap_check "the Vulkan suite" clean "$O/selftests/shim/runtimes/vulkan" --local
	# Lavapipe leaks when it is unloaded, which a preloaded library never is.
	tap_check "Vulkan, cut" clean env XSCHED_POLICY=hpf XSCHED_CUT=force \
		VK_LOADER_DRIVERS_SELECT='lvp_*' \
		"$O/bin/xsched" run env LD_PRELOAD=libvulkan_lvp.so \
		"$O/selftests/shim/vulkan/cut/random" 1 12
	tap_check "the XQueue API" clean selftests/api/xqueue/native.sh
	tap_check "turns" clean local_case results XSCHED_POLICY=up
	tap_check "turns, held" \
		clean local_case results XSCHED_POLICY=up XSCHED_METHOD=hold
	tap_check "preemption" clean local_case priority_orders XSCHED_POLICY=hpf
	tap_check "inheritance" \
		clean local_case waiter_pulls_suspended XSCHED_SCHEDULER=APP
	tap_check "the stand-ins" \
		env O="$build" tools/vm/run -- selftests/robustness/sanitize/standins.sh "$1"
	tap_done
}
