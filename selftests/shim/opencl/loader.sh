#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What preloading the shim does where nothing is scheduled: nearly nothing.

. selftests/shim/opencl/lib.sh

# Each tracer adds 1000, provided that its RTLD_NEXT finds the next in line.
chains()
{
	prints 'priority 2000' env LD_PRELOAD="$*" "$bin/probe" none </dev/null
}

one_line()
{
	LD_PRELOAD=$shim "$@" >"$tmp/stdout" 2>"$tmp/stderr" &&
		[[ ! -s $tmp/stdout && $(wc -l <"$tmp/stderr") == 1 ]] &&
		grep '^xsched: .*/dev/xsched' "$tmp/stderr" && return
	cat "$tmp/stdout" "$tmp/stderr"
	return 1
}

{
	declared 'cl[A-Z]'
	printf '%s\n' clNoSuchFunction close dlsym no_such_function
} >"$tmp/names"

tap_check exports_without_opencl unchanged "$shim" "$bin/probe" none
for scope in local global; do
	tap_check "exports_real_library_$scope" \
		unchanged "$shim" "$bin/probe" $scope libOpenCL.so.1
	tap_check "exports_old_library_$scope" \
		unchanged "$shim" "$bin/probe" $scope libold.so
done

one=$bin/libtracer.so two=$tmp/libtracer2.so
cp "$one" "$two"
tap_check interposition_shim_first chains "$shim" "$one" "$two"
tap_check interposition_shim_between chains "$one" "$shim" "$two"
tap_check interposition_shim_last chains "$one" "$two" "$shim"

tap_check interposition_bash unchanged "$shim" bash -c 'echo a | (tr a b)'
tap_check interposition_ls unchanged "$shim" ls -l uapi
tap_check interposition_python unchanged "$shim" python3 -c '
import ctypes
print(ctypes.CDLL("libc.so.6").abs(-3), hasattr(ctypes.CDLL(None), "clFlush"))'

for client in tvm hashcat vta; do
	if [ -e /dev/xsched ]; then
		tap_skip "no_module_$client" "the module is loaded"
	else
		tap_check "no_module_$client" one_line "$bin/$client"
	fi
done
tap_done
