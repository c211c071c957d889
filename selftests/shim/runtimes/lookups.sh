#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A shim wraps functions of newer runtimes too. Programs probe for those by
# name, so a look-up must find just what it finds with no shim.

. selftests/lib/tap.sh

build=$(realpath "${O:-build}")
probe='
import ctypes, sys
names = sys.stdin.read().split()
for mode in ctypes.RTLD_LOCAL, ctypes.RTLD_GLOBAL:
    for scope in ctypes.CDLL(sys.argv[1], mode), ctypes.CDLL(None):
        print([name for name in names if hasattr(scope, name)])
'

# same_names SHIM LIBRARY: which must lack some of the shim's names.
same_names()
{
	shim=$build/lib/libshim$1.so
	names=$(strings "$shim" | sort -u |
		grep -xE '(acl|rt|Hccl|cu|nccl|hip|ze|vpi|NvSci)\w+')
	want=$(echo "$names" | python3 -c "$probe" "$2") &&
		got=$(echo "$names" | LD_PRELOAD=$shim python3 -c "$probe" "$2") ||
		return
	printf 'want: %s\ngot: %s\n' "$want" "$got"
	found=$(echo "$want" | head -n 1 | wc -w)
	[ "$got" = "$want" ] && [ "$found" -gt 2 ] &&
		[ "$found" -lt "$(echo "$names" | wc -w)" ]
}

standin=$build/tools/testbed/standin
tap_check ascend same_names ascend "$standin/cann/libascendcl.so"
tap_check corex same_names corex "$standin/cuda/libcudart.so"
tap_check cuda same_names cuda "$standin/cuda/libcuda.so"
tap_check cudla same_names cudla "$standin/cudla/libcudla.so.1"
tap_check hip same_names hip "$standin/hip/libamdhip64.so"
tap_check levelzero same_names levelzero libze_loader.so.1
tap_check vpi same_names vpi "$standin/vpi/libnvvpi.so"
tap_done
