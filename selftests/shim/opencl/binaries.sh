#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The shim knows every command, and exports only OpenCL's names and dlsym().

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

exports_only_opencl()
{
	nm -D --defined-only "$shim" |
		awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' >"$tmp/exports"
	grep -qx dlsym "$tmp/exports" &&
		grep -vxE 'cl[A-Z].*|dlsym' "$tmp/exports" | none
}

tap_check coverage_every_enqueue_in_the_headers knows_every_command
tap_check exports_only_opencl_and_dlsym exports_only_opencl
tap_done
