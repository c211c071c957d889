#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# With every shim preloaded, a program that uses no accelerator does the same,
# prints nothing more, and gains no thread and no open file.

. selftests/lib/tap.sh

shims=$(realpath "${O:-build}"/lib/libshim*.so | paste -sd:)

# same COMMAND...
same()
{
	want=$("$@" 2>&1) && got=$(LD_PRELOAD=$shims "$@" 2>&1) || return
	printf 'want: %s\ngot: %s\n' "$want" "$got"
	[ "$got" = "$want" ]
}

all_are_loaded()
{
	for shim in "${O:-build}"/lib/libshim*.so; do
		LD_PRELOAD=$shims grep -F "/${shim##*/}" /proc/self/maps ||
			return
	done
}

# A runtime that is absent must not seem present to a look-up.
lookups='
import ctypes, os
me = ctypes.CDLL(None)
names = """cos getpid clFinish aclrtCreateStream cuLaunchKernel cudaLaunchKernel
hipLaunchKernel zeCommandQueueCreate cudlaSubmitTask vpiSubmitRescale
NvSciSyncCpuWaitContextAlloc VTADeviceRun""".split()
print([name for name in names if hasattr(me, name)])
print(len(os.listdir("/proc/self/task")), len(os.listdir("/proc/self/fd")))
'

tap_check "all shims load together" all_are_loaded
tap_check "ls" same ls -l uapi
tap_check "ls has no more files" same ls /proc/self/fd
# shellcheck disable=SC2016
tap_check "bash" same bash -c \
	'(echo a) | cat; set -- /proc/$$/task/* /proc/$$/fd/*; echo $#'
tap_check "python3" same python3 -c "$lookups"
tap_done
