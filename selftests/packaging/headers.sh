#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A shim whose headers are of no use is left out, with a line that says so.

. selftests/lib/tap.sh

export MAKEFLAGS=''
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# left_out SHIM HEADER: an empty file hides the system's HEADER.
left_out()
{
	local dir=$tmp/$1

	install -D /dev/null "$dir/include/$2" &&
		make -s O="${O:-build}" CPPFLAGS="-I$dir/include" DESTDIR="$dir" \
			LIBDIR=/lib libs install-lib 2>"$dir/said" || return
	[[ $(<"$dir/said") == "libshim$1.so is left out: "*install.rst ]] &&
		[[ $(wc -l <"$dir/said") = 1 && -e $dir/lib/libshimcuda.so ]] &&
		! find "$dir/lib" -path "$dir/lib/*$1*" | grep .
}

tap_check vulkan left_out vulkan vulkan/vk_layer.h
tap_check opencl left_out opencl CL/opencl.h
tap_check levelzero left_out levelzero level_zero/ze_api.h
tap_done
