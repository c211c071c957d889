# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # tools/vm/fetch sets the variables.
#
# Debian 12's libbpf is 1.1, and a module's struct_ops needs 1.4. The kernel's
# source has 1.5, which is linked statically.

fetch_libbpf()
{
	local tarball=$work/source/usr/src/linux-source-6.12.tar.xz
	local tree=$work/libbpf

	! pkg-config --atleast-version=1.4 libbpf || return 0
	[ -e "$tarball" ] || unpack "$work/source" linux-source-6.12
	say "building libbpf from the kernel's source"
	mkdir -p "$tree/out"
	tar -xf "$tarball" -C "$tree" --no-same-owner --strip-components=1 \
		--wildcards --no-wildcards-match-slash '*/scripts/bpf_doc.py' \
		'*/tools/lib/bpf' '*/tools/include' '*/tools/arch' \
		'*/tools/build' '*/tools/scripts'
	env -i PATH="$PATH" make -s -j"$(nproc)" -C "$tree/tools/lib/bpf" \
		OUTPUT="$tree/out/" EXTRA_CFLAGS='-O1 -fPIC' prefix="$1" \
		"$tree/out/libbpf.a" install_headers
	# Its headers need types that the system's linux/bpf.h lacks.
	install -D -m 644 -t "$1/include/linux" \
		"$tree"/tools/include/uapi/linux/{bpf,btf}.h
	install -D -m 644 -t "$1/lib/$(cc -dumpmachine)" "$tree/out/libbpf.a"
}
