#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The cuDLA shim's declarations and coverage, against NVIDIA's header.

. selftests/lib/tap.sh

include=${XSCHED_CACHE:-$HOME/.cache/xsched}/headers/cudla

one_way_to_submit()
{
	found=$(cc -E -P "$include/cudla.h" | tr '\n;' ' \n' |
		sed -n 's/.* \(cudla\w*\)(.*\(cudlaTask\|stream\).*/\1/p')
	echo "$found"
	[ "$found" = cudlaSubmitTask ]
}

if [ -e "$include/cudla.h" ]; then
	tap_check "declarations" \
		cc -fsyntax-only -I. -isystem "$include" selftests/shim/cudla/layout.c
	tap_check "coverage" one_way_to_submit
else
	tap_skip "declarations" "run tools/vm/setup headers"
fi
tap_done
