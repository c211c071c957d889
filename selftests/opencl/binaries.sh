#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The shim knows every command, and the libraries load into old systems.

. selftests/opencl/lib.sh

knows_every_command()
{
	local name

	declared clEnqueue >"$tmp/names"
	grep -qx clEnqueueNDRangeKernel "$tmp/names" || return
	while read -r name; do
		grep -qw "$name" lib/shim/opencl/calls.h || echo "$name"
	done <"$tmp/names" | none
}

needs_only_libc()
{
	readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' >"$tmp/needed"
	grep -qx libc.so.6 "$tmp/needed" &&
		grep -vxE 'libc\.so\.6|libdl\.so\.2|libpthread\.so\.0' \
			"$tmp/needed" | grep -v '^libxsched\.so' | none
}

needs_old_glibc()
{
	readelf -W --dyn-syms -V "$1" | grep -oE 'GLIBC_[A-Z0-9_.]+' |
		sort -u >"$tmp/versions"
	[ -s "$tmp/versions" ] &&
		grep -vxE 'GLIBC_2\.(1?[0-9]|2[0-8])(\.[0-9]+)?' \
			"$tmp/versions" | none
}

exports_only_opencl()
{
	nm -D --defined-only "$shim" |
		awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' >"$tmp/exports"
	grep -qx dlsym "$tmp/exports" &&
		grep -vxE 'cl[A-Z].*|dlsym' "$tmp/exports" | none
}

tap_check coverage_every_enqueue_in_the_headers knows_every_command
for name in libxsched libshimopencl; do
	tap_check "${name}_needs_only_libc" needs_only_libc "$out/lib/$name.so"
	tap_check "${name}_needs_glibc_2_28" needs_old_glibc "$out/lib/$name.so"
done
tap_check exports_only_opencl_and_dlsym exports_only_opencl
tap_done
