#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The shim knows every command, and exports none of them.

. selftests/shim/opencl/lib.sh

knows_every_command()
{
	local name

	declared clEnqueue >"$tmp/names"
	grep -qx clEnqueueNDRangeKernel "$tmp/names" || return
	while read -r name; do
		grep -qw "$name" lib/shim/opencl/calls.h || echo "$name"
	done <"$tmp/names" | none
}

tap_check coverage_every_enqueue_in_the_headers knows_every_command
tap_check exports_no_function prints \
	$'__asan_default_options\nxs_shim_runtime' nm -Dj --defined-only "$shim"
tap_done
