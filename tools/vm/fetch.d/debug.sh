# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # tools/vm/fetch sets the variables.
#
# The debug kernel, which unlike the other cache entries has to be compiled.

debug_config=$top/tools/vm/debug.config

# Runs make in the kernel's source. Instrumentation costs time twice, in the
# compiler and in the emulator, so UBSAN is left to the modules and KASAN to
# the code that can touch their memory. These are variables of the environment,
# so that the kernel's own exceptions still hold.
debug_make()
{
	local plain='arch/% drivers/acpi% drivers/pci% drivers/pnp% drivers/tty%'

	plain+=' drivers/virtio fs/9p fs/netfs fs/overlayfs kernel/events net/9p'
	plain+=' net/ipv4 net/unix'
	env -i PATH="$PATH" UBSAN_SANITIZE=n KCFLAGS=-fno-var-tracking \
		KASAN_SANITIZE="\$(if \$(filter $plain,\$(obj)),n)" \
		make -s -j"$(nproc)" "$@"
}

# Prints the wanted options that configuration $1 lacks, and fails if none.
lacking_options()
{
	grep ^CONFIG_ "$debug_config" | grep -vxFf "$1"
}

expire_debug_kernel()
{
	[ ! -e "$1/.done" ] || ! lacking_options "$1/build/.config" ||
		rm -f "$1/.done"
}

configure_debug_kernel()
{
	debug_make KCONFIG_ALLCONFIG="$debug_config" allnoconfig
	! lacking_options .config ||
		die "the kernel does not take these lines of $debug_config"
}

# Gives directory $1 the layout of the other kernels.
install_debug_kernel()
{
	mkdir -p "$1/modules" "$1/lib/modules/$(<include/config/kernel.release)"
	objcopy --strip-debug vmlinux "$1/image"
	srctree=. SRCARCH=x86 CC=gcc HOSTCC=gcc \
		scripts/package/install-extmod-build "$1/build"
	objcopy -j .BTF -j .BTF_ids vmlinux "$1/build/vmlinux" 2>/dev/null
	cp .config "$1/build"
}

fetch_debug_kernel()
{
	"$top/tools/vm/setup" --check debug-kernel
	unpack "$work/source" linux-source-6.12
	say "compiling the debug kernel, which takes about 20 CPU-minutes"
	tar -xf "$work/source/usr/src/linux-source-6.12.tar.xz" -C "$work" \
		--no-same-owner
	(
		cd "$work/linux-source-6.12" || exit
		configure_debug_kernel
		debug_make vmlinux modules
		install_debug_kernel "$1"
	)
}
