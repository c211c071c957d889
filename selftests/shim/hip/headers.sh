#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The HIP shim's declarations and coverage, against AMD's headers of HIP 5 and
# its Cython declarations of the current release.

. selftests/lib/tap.sh
. selftests/lib/table.sh

cache=${XSCHED_CACHE:-$HOME/.cache/xsched}
include=$cache/hip/usr/include

current()
{
	sed -n 's/^cdef \(.* hip\w*(.*)\) .*nogil/\1;/p' \
		"$cache/headers/hip/cyhip.pxd"
}

oldest()
{
	sed '/#include/d; s/__attribute__((deprecated.*))//' \
		"$include/hip/hip_ext.h" |
		cc -E -P -D__HIP_PLATFORM_AMD__ -isystem "$include" \
			-include hip/hip_runtime_api.h -
}

# Of two declarations, the later one counts.
header()
{
	for release in $releases; do
		$release
		echo ';'
	done
}

table()
{
	cc -E -P -I. - <<-EOF | sed -n '/@/,$p'
		#include "lib/shim/interpose/args.h"
		#include "lib/shim/hip/types.h"
		#define ROW(name, symbol, null, parameters, ...) \
			@wrapped|symbol|XS_WORDS(parameters, XS_PARAM)|__VA_ARGS__;
		#define OWN(name, detail) @wrapped|name|void|;
		#define USED(name) @used|name;
		#define XS_CALLS "lib/shim/hip/calls.h"
		#include "lib/shim/interpose/table.h"
	EOF
}

set -- hip 'hipStream_t( *[,A-Za-z]| *$)' '^hip(Drv)?Mem(cpy|set)|Launch'
tap_check "constants and structures" \
	cc -fsyntax-only -I. -isystem "$include" selftests/shim/hip/layout.c
for releases in "current oldest" "oldest current"; do
	tap_check "signatures and coverage, ${releases#* }" table_agrees "$@"
done
tap_check "a missing function is noticed" \
	table_fault "$@" '/hipGraphLaunch/d' "hipGraphLaunch: neither"
tap_check "a misplaced stream is noticed" \
	table_fault "$@" 's/STREAM(a9)/STREAM(a8)/' "S6_j: its arguments lack"
tap_done
