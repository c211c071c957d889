#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Every library loads into an image that has only glibc 2.28. A function that
# fails this needs a line in lib/base/glibc.h, or to be avoided.

. selftests/lib/tap.sh

loads_into_old_systems()
{
	local elf

	elf=$(readelf -W -d -V --dyn-syms "$1") && [[ $elf == *libc.so.6* ]] &&
		! grep -E 'GLIBC_(2\.(29|[3-9][0-9])|[A-Z])' <<<"$elf" &&
		! grep NEEDED <<<"$elf" | grep -vE '\[lib(c|dl|pthread|xsched)\.so'
}

for library in "${O:-build}"/lib/lib{xsched,shim*}.so; do
	tap_check "${library##*/}" loads_into_old_systems "$library"
done
tap_done
