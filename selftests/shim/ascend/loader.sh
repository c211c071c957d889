#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What preloading the shim does where nothing is scheduled: nearly nothing.

. selftests/shim/opencl/lib.sh

opencl=$shim
shim=$out/lib/libshimascend.so
cann=$out/tools/testbed/standin/cann
probe=$bin/probe

exports()
{
	nm -D --defined-only "$@" | awk '$2 == "T" { print $3 }' | sort -u
}

has_no_writable_code()
{
	readelf -W -l -d "$shim" >"$tmp/elf" && grep -q GNU_STACK "$tmp/elf" &&
		grep -E ' RWE |TEXTREL' "$tmp/elf" | none &&
		nm -D -u "$shim" | grep -wE 'mmap|mprotect' | none
}

# Both shims answer for their own runtime, whichever comes first.
both_wrap()
{
	LD_PRELOAD=$* python3 - "$cann" <<'END'
import ctypes, sys
def owner(library, name):
    info = (ctypes.c_char_p * 4)()
    ctypes.CDLL(None).dladdr(getattr(ctypes.CDLL(library), name), info)
    return info[0]
assert b"shimascend" in owner(sys.argv[1] + "/libopapi.so", "aclnnAdd")
assert b"libxsched" in owner(sys.argv[1] + "/libhccl.so", "HcclAllReduce")
assert b"libxsched" in owner("libOpenCL.so.1", "clEnqueueTask")
END
}

{
	exports "$cann"/lib*.so
	printf '%s\n' aclnnNoSuchOperator clEnqueueTask rt acl close
} >"$tmp/names"

tap_check exports_without_cann unchanged "$shim" "$probe" none
for library in runtime ascendcl opapi hccl; do
	for scope in local global; do
		tap_check "exports_${library}_$scope" \
			unchanged "$shim" "$probe" $scope "$cann/lib$library.so"
	done
done
tap_check has_no_writable_code has_no_writable_code

for order in "first $shim $opencl" "last $opencl $shim"; do
	name=interposition_ascend_${order%% *} both=${order#* }
	tap_check "${name}_both_wrap" both_wrap "$both"
	tap_check "${name}_exports" \
		unchanged "$both" "$probe" global "$cann/libopapi.so"
	tap_check "${name}_bash" unchanged "$both" bash -c 'echo a | (tr a b)'
	tap_check "${name}_ls" unchanged "$both" ls -l uapi
	tap_check "${name}_python" unchanged "$both" python3 -c '
import ctypes
print(ctypes.CDLL("libc.so.6").abs(-3), hasattr(ctypes.CDLL(None), "aclFinalize"))'
done
tap_done
